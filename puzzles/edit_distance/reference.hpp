// The definition of edit_distance, written plainly.
#pragma once

#include <algorithm>
#include <numeric>

#include "puzzler/log.hpp"
#include "puzzles/edit_distance/puzzle.hpp"

namespace puzzler::edit_distance::plain {

inline Output solve(const Input& input) {
  const bool swapped = input.a.size() < input.b.size();
  const List<std::uint8_t>& a = swapped ? input.b : input.a;
  const List<std::uint8_t>& b = swapped ? input.a : input.b;
  // Entry j is the distance from the bytes of a so far to the first j of b.
  List<std::uint32_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 0; i < a.size(); ++i) {
    std::uint32_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::uint32_t replaced = diagonal + (a[i] == b[j] ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replaced, row[j] + 1, row[j + 1] + 1});
    }
    if (i % 256 == 0) report_progress(i, a.size());
  }
  return {row.back()};
}

}  // namespace puzzler::edit_distance::plain
