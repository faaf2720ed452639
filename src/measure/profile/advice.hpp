// What a profile says is wrong, in words.
#pragma once

#include "measure/profile/profile.hpp"

namespace puzzler {

struct Advice {
  std::string_view kind;
  /// One sentence: what is wrong and where, about how much there is to gain, and what to try.
  std::string message;
  /// Of the run, that the cure would save.
  double seconds;
  std::string kernel{};
  std::optional<check::SourceLine> line{};
  /// How many times faster that kernel would be on a GPU.
  std::optional<double> gain{};
};

/// The costliest first.
std::vector<Advice> advise(const RunProfile& profile);

/// One to three sentences.
std::vector<std::string> summarise(const RunProfile& profile, const std::vector<Advice>& advice);

}  // namespace puzzler
