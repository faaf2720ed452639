// One climb through a part's inputs, and its verdict.
#pragma once

#include "grade/timing/contestant.hpp"
#include "grade/timing/job.hpp"
#include "measure/score.hpp"

namespace puzzler::grade {

/// Our own engines' outputs are not checked, since the expected answers are their work.
enum class Outputs { checked, trusted };

/// Our own engines are allowed longer, since they may have kernels to build, and grading stops if
/// one is late.
double startup_seconds(const Plan& plan, Outputs outputs);

struct Outcome {
  std::string verdict = "correct";
  /// What shows the verdict, and at which input. For a failure it is about the first.
  std::string message{};
  std::string log{};
  Rung rung{};
  std::uint32_t scale = 0;
  std::uint32_t seed = 0;
  /// The failure is a broken limit, which a second look would not explain.
  bool broke_a_limit = false;

  Score score{};
  Pace pace{};
  std::uint32_t tested = 0;  ///< Outputs and failures, but not a run that was stopped for time.
  std::uint32_t accepted = 0;
  /// It gave two inputs the same answer, and that was accepted for one.
  bool repeated_an_answer = false;
  bool had_output_rejected = false;

  [[nodiscard]] bool is_guess() const { return repeated_an_answer && had_output_rejected; }
};

/// Solves a warm-up input off the clock, and then the ladder.
Outcome climb(const Plan& plan, const PuzzleRules& rules, Contestant& contestant, Outputs outputs,
              std::uint32_t draw);

}  // namespace puzzler::grade
