// The definition of decompose, written plainly.
#pragma once

#include <algorithm>

#include "puzzler/log.hpp"
#include "puzzles/decompose/puzzle.hpp"

namespace puzzler::decompose::plain {

inline Output solve(const Input& input) {
  const std::uint64_t n = input.n;
  require_memory(n, n, fmt::format("decompose at n = {}", n));
  List<std::uint8_t> matrix(n * n);
  const auto row = [&](std::uint64_t r) { return std::span(matrix).subspan(r * n, n); };
  for (std::uint64_t r = 0; r < n; ++r) {
    for (std::uint64_t c = 0; c < n; ++c) row(r)[c] = entry(input.seed, c * n + r);
  }

  for (std::uint64_t c = 0, k = 0; c < n; ++c) {
    std::uint64_t found = k;
    while (found < n && row(found)[c] == 0) ++found;
    if (found == n) continue;
    const std::span pivot = row(k);
    if (found != k) std::swap_ranges(pivot.begin(), pivot.end(), row(found).begin());
    const int scale = inverse(pivot[c]);
    for (std::uint8_t& value : pivot) value = value * scale % 7;
    for (std::uint64_t r = ++k; r < n; ++r) {
      const std::span target = row(r);
      const int multiple = 7 - target[c];
      for (std::uint64_t j = c; j < n; ++j) target[j] = (target[j] + multiple * pivot[j]) % 7;
    }
    report_progress(c + 1, n);
  }

  std::uint64_t checksum = 0;
  for (std::uint64_t r = 0; r < n; ++r) {
    for (std::uint64_t c = 0; c < n; ++c) checksum += row(r)[c] * (c * n + r);
  }
  return {checksum};
}

}  // namespace puzzler::decompose::plain
