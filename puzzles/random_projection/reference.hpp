// The definition of random_projection, written plainly.
#pragma once

#include "puzzler/log.hpp"
#include "puzzles/random_projection/puzzle.hpp"

namespace puzzler::random_projection::plain {

/// What columns `first` up to `end` add to a row's total.
inline std::uint64_t row_total(std::uint32_t n, const Draws& draws, std::uint64_t row,
                               std::uint32_t first, std::uint32_t end) {
  std::uint64_t total = 0;
  for (std::uint32_t column = first; column < end; ++column) {
    if (draws.vector[column] == 0) continue;
    for (const std::uint32_t key : draws.keys) total += entry(n, key, row * n + column);
  }
  return total;
}

inline Output solve(const Input& input) {
  const Draws draws = draw(input);
  List<std::uint64_t> totals(input.n);
  for (std::uint32_t row = 0; row < input.n; ++row) {
    totals[row] = row_total(input.n, draws, row, 0, input.n);
    report_progress(row + 1, input.n);
  }
  return {std::move(totals)};
}

}  // namespace puzzler::random_projection::plain
