// One step of one column, in SIMD.
#pragma once

#include "puzzles/ising_spin/batches.hpp"

namespace puzzler::ising_spin {

struct Rules {
  explicit Rules(const Input& input);

  std::uint64_t n;
  Thresholds thresholds;
  /// The thresholds' top two bytes, with the sign bit inverted so that signed comparisons serve.
  alignas(16) std::array<std::uint8_t, 16> top_bytes{};
  alignas(16) std::array<std::uint8_t, 16> second_bytes{};
  /// The halves of g(k): the sum of the first k powers of the generator's multiplier.
  List<std::uint16_t> g_high;
  List<std::uint16_t> g_low;
};

/// `draw` is the column's first. Writes exactly n cells, and returns how many of them are up.
std::uint64_t update_column(const Rules& rules, std::uint32_t draw, const std::uint8_t* left,
                            const std::uint8_t* column, const std::uint8_t* right,
                            std::uint8_t* next);

}  // namespace puzzler::ising_spin
