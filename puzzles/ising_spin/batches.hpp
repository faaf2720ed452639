// What both engines share: integer thresholds, and the runs taken a batch at a time.
#pragma once

#include <array>
#include <functional>
#include <span>

#include "puzzles/ising_spin/puzzle.hpp"

namespace puzzler::ising_spin {

/// By the number of neighbours that are up, plus 8 if the cell is. A cell flips if its draw is
/// below its threshold: that is the definition's comparison, rounding to f32 and all.
using Thresholds = std::array<std::uint32_t, 16>;
Thresholds exact_thresholds(const Input& input);

/// Runs one run for each seed, and sets `ups`[run * steps + t] to the cells that are up after step
/// t.
using RunBatch =
    std::function<void(std::span<const std::uint32_t> seeds, std::span<std::uint64_t> ups)>;

/// The whole answer, from batches of at most `most_runs`. It calls nothing if there is nothing to
/// run.
Output solve_in_batches(const Input& input, std::uint64_t most_runs, const RunBatch& run_batch);

}  // namespace puzzler::ising_spin
