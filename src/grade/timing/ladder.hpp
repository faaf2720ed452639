// One job: a contestant's climb through a puzzle's inputs, and its verdict.
#pragma once

#include "grade/timing/contestant.hpp"
#include "measure/score.hpp"

namespace puzzler::grade {

struct Outcome {
  std::string verdict = "correct";
  /// What shows the verdict. For a failure it is about the first.
  std::string message{};
  std::string log{};
  bool is_set_aside = false;
  std::uint32_t scale = 0;
  std::uint32_t seed = 0;

  Score score{};
  std::uint32_t tested = 0;  ///< Outputs and failures, but not a run that was stopped for time.
  std::uint32_t accepted = 0;
  /// The step, size and seconds of each accepted output.
  Json times = Json::array();
};

/// Solves a warm-up input off the clock, and then the steps from `first` to at most `last`.
Outcome climb(const Plan& plan, const PuzzleEntry& puzzle, Contestant& contestant,
              std::uint32_t first, std::uint32_t last);

}  // namespace puzzler::grade
