// Drawing from one random stream on all threads, with the results that one thread would get.
#pragma once

#include <tbb/task_arena.h>

#include "puzzler/random.hpp"
#include "puzzles/shared/parallel.hpp"

namespace puzzler {

/// What Random::real() makes of two outputs, except that this can round up to 1.
inline double unit_from(std::uint32_t first, std::uint32_t second) {
  return (first + second * 0x1p32) * 0x1p-64;
}

/// Fills `values` with outputs modulo `n`, by Lemire's two multiplications in place of a division.
inline void draw_below(std::span<std::uint32_t> values, std::uint32_t n, Random& random) {
  random.fill(values);
  const std::uint64_t inverse = UINT64_MAX / n + 1;
  for (std::uint32_t& value : values) value = __uint128_t{inverse * value} * n >> 64;
}

/// Calls `body(first, end, random)` on pieces of 0 to `count`, where each item takes `draws`
/// outputs of the stream. Afterwards `random` stands past them all.
template <class Body>
void draw_in_pieces(Random& random, std::uint64_t count, std::uint64_t draws, const Body& body) {
  constexpr std::uint64_t worth_a_jump = 1 << 20;
  const std::uint64_t pieces = std::clamp<std::uint64_t>(count * draws / worth_a_jump, 1,
                                                         tbb::this_task_arena::max_concurrency());
  const Random start = random;
  for_each_index(pieces, [&](std::size_t piece) {
    const std::uint64_t first = count * piece / pieces;
    Random own = start;
    own.skip(first * draws);
    body(first, count * (piece + 1) / pieces, own);
    if (piece + 1 == pieces) random = own;
  });
}

}  // namespace puzzler
