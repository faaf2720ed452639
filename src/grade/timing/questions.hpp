// A part's inputs, which are the same for everyone, and their expected answers.
#pragma once

#include <optional>

#include "base/numbers.hpp"
#include "grade/plan.hpp"
#include "model/document.hpp"

namespace puzzler::grade {

struct Rung {
  std::uint32_t step = 0;  ///< From 1; 0 is the warm-up.
  /// Each draw is another input of the same size, since an engine could remember an answer.
  std::uint32_t draw = 0;
};

struct Question {
  const PuzzleRules* rules;
  Rung rung;
  std::uint32_t seed;
  Document input;
  /// Absent if the puzzle can judge an answer without one, or if nothing is to be judged.
  std::optional<Document> expected{};
  std::uint64_t expected_bytes = 0;
  /// Far more than the right answer takes.
  std::uint64_t most_bytes = unlimited / 2;

  /// The input, as a file holds it.
  [[nodiscard]] std::string file() const;
};

/// Nothing if the input is too large to make.
std::optional<Question> pose(const Plan& plan, const PuzzleRules& rules, Rung rung);

/// The first to need an answer computes it, in a child process, and stores it. Returns false if it
/// is too large.
bool find_answer(const Plan& plan, Question& question);

/// Why `output` is not accepted, by the strict rules; nothing if it is. Call find_answer() first.
std::optional<std::string> fault_in(const Plan& plan, const Question& question,
                                    const Document& output);

}  // namespace puzzler::grade
