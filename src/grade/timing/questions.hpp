// A puzzle's inputs, which are the same for everyone, and their expected answers.
#pragma once

#include <optional>

#include "grade/plan.hpp"
#include "model/document.hpp"

namespace puzzler::grade {

struct Question {
  std::uint32_t step;
  std::uint32_t seed;
  Document input;
  std::string file;  ///< The input, as it is sent.
  /// Absent if the puzzle can judge an answer without one.
  std::optional<Document> expected{};
  std::uint64_t expected_bytes = 0;
};

/// Why `bytes` is not an accepted output, by the strict rules; nothing if it is.
std::optional<std::string> fault_in(const Plan& plan, const Question& question,
                                    std::string_view bytes);

/// Input `step` of the ladder, from 1; 0 is the warm-up. Nothing if it is too large to make or to
/// check. The first to need an answer computes it, in a child process, and stores it.
std::optional<Question> pose(const Plan& plan, const PuzzleEntry& puzzle, std::uint32_t step);

}  // namespace puzzler::grade
