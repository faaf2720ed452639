// The view of the puzzle that both fast engines start from.
//
// Put cell (i, j) at the point x = G * (i * n + j) of a circle of 2^32 points, G = 1664525 * 19937.
// Each matrix is then a window on the circle: its entry is (x - start) mod 256 if x is one of the
// `width` points from `start` on, and 0 otherwise. About 16 windows cover any point, and
//
//   totals[i] = the sum, over the set columns j, of F(G * n * i + G * j),
//
// where F(x) adds up the windows that cover x. Between two window edges F depends only on
// x mod 256, so with the edges sorted it is a look-up and not a sum over n matrices.
#pragma once

#include <cstdint>

#include "puzzles/random_projection/puzzle.hpp"

namespace puzzler::random_projection {

inline constexpr std::uint64_t circle = std::uint64_t{1} << 32;
/// From one column's point to the next's.
inline constexpr std::uint32_t column_step = 1664525U * 19937U;

/// A multiple of 256; the whole circle for n up to 16.
std::uint64_t window_width(std::uint32_t n);

inline std::uint32_t window_start(std::uint32_t key) { return 0U - (1664525U * key + 1013904223U); }

/// Each matrix's start, ascending. Throws if so many overlap that F might not fit 16 bits, which
/// takes more than 257 where 16 are expected.
List<std::uint32_t> window_starts(const List<std::uint32_t>& keys);

/// G * j for each set column j, in the order of j.
List<std::uint32_t> column_offsets(const List<std::uint8_t>& vector);

}  // namespace puzzler::random_projection
