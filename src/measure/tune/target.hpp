// What is to be tuned: as it was asked for, and as it was found.
#pragma once

#include <functional>

#include "measure/tune/space.hpp"
#include "run/verify.hpp"

namespace puzzler::tune {

struct Request {
  std::string engine;
  std::uint32_t scale;
  std::uint32_t seed;
  std::vector<std::string> varied;
  Verify method;
  double budget_seconds;
  /// For one solve.
  std::optional<double> timeout_seconds;
  /// Prepares each new process, and loads its plugins.
  std::function<Settings()> prepare;
};

struct Target {
  std::string engine;  ///< Never an `.opt`.
  std::string device;
  std::string driver;
  std::string model;
  Space space;
  /// What the engine would run with if it were not tuned now.
  Values start;
  /// Those of them to save with the winner: the ones saved before, and those of --define.
  Values kept;
  std::string winners_file;
  /// "" if the search cannot be resumed.
  std::string journal_file;
  /// How many processes may build variants ahead of their turn.
  std::size_t builders;
  /// A kernel's stray write could land anywhere in the process.
  bool runs_in_host_memory;
  bool is_sample_complete;

  /// All of a variant's values, and not just those that vary.
  [[nodiscard]] Values values_of(Variant variant) const {
    Values values = space.values_of(variant);
    values.insert(start.begin(), start.end());
    return values;
  }
};

/// It loads drivers, so call it in a child. Times are resumed only under the same `flags`.
Target find_target(const Request& request, const Settings& settings, std::string_view flags);

std::string to_text(const Target& target);
Target target_from(const std::string& text);

}  // namespace puzzler::tune
