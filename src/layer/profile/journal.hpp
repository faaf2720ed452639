// What one process did, as it leaves it for `puzzler profile`.
#pragma once

#include <filesystem>

#include "layer/profile/samples.hpp"
#include "layer/watch/breakdown.hpp"

namespace puzzler::layer {

struct Journal {
  /// By now_seconds(), which all processes share.
  double start = 0;
  double end = 0;
  std::vector<Span> spans{};
  std::vector<Sample> samples{};
};

/// Times and counts from now on, and writes the journal in this folder as the process exits.
void begin_journal(const std::string& folder);
/// Call once a driver is loaded, so that the journal ends before that driver does.
void note_driver_loaded();

/// Those of all the processes, as one.
Journal read_journals(const std::filesystem::path& folder);

}  // namespace puzzler::layer
