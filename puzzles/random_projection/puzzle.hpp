// random_projection: multiply one 0/1 vector by n sparse pseudo-random n x n matrices, and add up
// the products. As defined it takes n^3 steps. The answer must be exact.
// See docs/puzzles/random_projection.md.
#pragma once

#include <cstdint>

#include "puzzler/fields.hpp"

namespace puzzler::random_projection {

struct Input {
  std::uint32_t n;
  std::uint32_t seed;
  Fields fields() { return {{"n", &n}, {"seed", &seed}}; }
};

struct Output {
  List<std::uint64_t> totals;
  Fields fields() { return {{"totals", &totals}}; }
};

/// What an input's seed stands for.
struct Draws {
  List<std::uint8_t> vector;  ///< n values, each 0 or 1.
  List<std::uint32_t> keys;   ///< One for each matrix.
};

Draws draw(const Input& input);

/// The entry at `position` = row * n + column of the matrix with this key.
inline std::uint32_t entry(std::uint32_t n, std::uint32_t key, std::uint64_t position) {
  const std::uint32_t r =
      1664525 * (key + 19937 * static_cast<std::uint32_t>(position)) + 1013904223;
  const std::uint32_t most = ((1U << 28) - 1) / n;  // So the test is r / 256 * n < 2^28.
  return r / 256 <= most ? r % 256 : 0;
}

}  // namespace puzzler::random_projection
