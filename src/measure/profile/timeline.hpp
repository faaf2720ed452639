// Gives each moment of a run to one cause, so that the causes add up to the whole.
#pragma once

#include "layer/profile/journal.hpp"

namespace puzzler {

/// In seconds. Where two overlap, the moment goes to the one that comes first here.
struct Timeline {
  double kernels = 0;
  double transfers = 0;  ///< Fills and copies too.
  /// In OpenCL calls that queue nothing, such as building a program.
  double set_up = 0;
  /// A command has been queued and has not begun, or the host is between two that are close.
  double gaps = 0;
  double host = 0;

  [[nodiscard]] double work() const { return kernels + transfers + gaps + host; }
  [[nodiscard]] double whole() const { return work() + set_up; }
};

/// It leaves out the time that counting took.
Timeline timeline_of(const layer::Journal& journal);

}  // namespace puzzler
