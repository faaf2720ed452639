// The course's score: how many inputs of growing scale an engine solves within a budget of time.
#pragma once

#include <functional>

#include "run/verify.hpp"

namespace puzzler {

struct ScoreRules {
  double budget_seconds;
  /// On the clock, generating and checking included.
  double cap_seconds;
  std::uint32_t seed;
  Verify method;
};

/// Why a ladder ended. Unless that was the budget, its score is a lower bound.
enum class LadderEnd { unfinished, budget, cap, memory, size, failures };

std::string_view name_of(LadderEnd end);

struct Score {
  double value = 0;
  LadderEnd end = LadderEnd::unfinished;
  /// Of the inputs that were solved within the budget.
  std::uint32_t solved = 0;
  std::uint32_t largest_scale = 0;
  double seconds = 0;
  /// How many of a benchmark's answers were checked in each way.
  std::map<Verify, std::uint32_t> checked{};

  /// Counts a solve, which may end the ladder.
  void add(std::uint32_t scale, double solve_seconds, double budget_seconds);
};

/// Input 1, 2, ... of a ladder; `u` is uniform on [0, 1). Nothing if the puzzle has none so large.
std::optional<Document> ladder_input(const PuzzleEntry& puzzle, std::uint32_t step, double u,
                                     std::uint32_t seed);

/// Calls `on_step` after each solve. Throws ErrorKind::mismatch at a wrong answer.
Score climb_ladder(const EngineEntry& engine, const Settings& settings, const ScoreRules& rules,
                   const std::function<void(const Score&, const Placement&)>& on_step);

}  // namespace puzzler
