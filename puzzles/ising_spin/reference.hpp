// The definition of ising_spin, written plainly.
#pragma once

#include <cmath>

#include "puzzler/log.hpp"
#include "puzzler/random.hpp"
#include "puzzles/ising_spin/puzzle.hpp"

namespace puzzler::ising_spin::plain {

inline std::uint32_t draw(std::uint32_t& stream) {
  const std::uint32_t value = stream;
  stream = 1664525 * stream + 1013904223;
  return value;
}

/// Cell (x, y) is item x * n + y, which is the order of its draws; 1 is up. Returns the total spin.
inline std::int64_t step(const Input& input, std::uint32_t& stream, const List<std::uint8_t>& up,
                         List<std::uint8_t>& next) {
  const std::uint64_t n = input.n;
  std::int64_t total = 0;
  for (std::uint64_t x = 0; x < n; ++x) {
    const std::uint64_t left = (x + n - 1) % n;
    const std::uint64_t right = (x + 1) % n;
    for (std::uint64_t y = 0; y < n; ++y) {
      const int neighbours = up[left * n + y] + up[right * n + y] +
                             up[x * n + (y == 0 ? n : y) - 1] +
                             up[x * n + (y + 1 == n ? 0 : y + 1)];
      const std::uint32_t threshold = input.table[neighbours + 5 * up[x * n + y]];
      const bool flips = static_cast<float>(draw(stream)) < static_cast<float>(threshold);
      next[x * n + y] = up[x * n + y] ^ (flips ? 1 : 0);
      total += 2 * next[x * n + y] - 1;
    }
  }
  return total;
}

inline Output solve(const Input& input) {
  require_memory(input.n, 2 * std::uint64_t{input.n}, fmt::format("ising_spin at n = {}", input.n));
  List<std::uint8_t> up(std::uint64_t{input.n} * input.n);
  List<std::uint8_t> next(up.size());
  Output output{List<double>(input.steps, 0), List<double>(input.steps, 0)};
  Random seeds(input.seed);
  for (std::uint32_t run = 0; run < input.runs; ++run) {
    std::uint32_t stream = seeds.next();
    for (std::uint8_t& cell : up) cell = draw(stream) < start_threshold ? 1 : 0;
    for (std::uint32_t t = 0; t < input.steps; ++t, up.swap(next)) {
      const auto total = static_cast<double>(step(input, stream, up, next));
      output.level[t] += total;
      output.spread[t] += total * total;
    }
    report_progress(run + 1, input.runs);
  }
  // The divisor really is the number of steps, so a spread can be NaN.
  for (std::uint32_t t = 0; t < input.steps; ++t) {
    output.level[t] /= input.steps;
    output.spread[t] =
        std::sqrt(output.spread[t] / input.steps - output.level[t] * output.level[t]);
  }
  return output;
}

}  // namespace puzzler::ising_spin::plain
