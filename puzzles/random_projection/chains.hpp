// How the CPU engine groups rows. Rows `count` apart lie a fixed step apart on the circle, and for
// some counts that step is small: such a chain of rows samples F at evenly spaced points.
#pragma once

#include <cstdint>

namespace puzzler::random_projection {

/// Slots of the sweep's table are numbered in this many bits, and chains in the rest of a word.
inline constexpr unsigned slot_bits = 15;
inline constexpr std::uint32_t max_block_rows = 1U << (32 - slot_bits);

/// The chains of one block of rows. The last links of some run past the block, and are dropped.
struct Chains {
  std::uint32_t count;
  std::uint32_t length;
  /// On the circle, from each link to the next. At most 2^31.
  std::uint32_t step;
  /// The links run from the last row to the first, which makes the step positive.
  bool backwards;

  /// Relative to the block.
  [[nodiscard]] std::uint64_t row(std::uint32_t chain, std::uint32_t link) const {
    return chain + std::uint64_t{count} * (backwards ? length - 1 - link : link);
  }
  /// How many points, one step apart, reach round the circle and then along a whole chain.
  [[nodiscard]] std::uint64_t slots() const { return UINT32_MAX / step + std::uint64_t{length}; }
};

/// The cheapest chains for a block of `rows` of a problem of size `n`.
Chains choose_chains(std::uint32_t n, std::uint32_t rows);

}  // namespace puzzler::random_projection
