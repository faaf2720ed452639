// The CPU engine's work on one tile of a band.
#pragma once

#include <array>

#include "puzzles/edit_distance/band.hpp"

namespace puzzler::edit_distance {

inline constexpr std::size_t stripe_words = 16;
inline constexpr std::int64_t stripe_rows = 64 * stripe_words;
inline constexpr std::int64_t max_tile_columns = 2048;

using Edge = std::array<Slopes, stripe_words>;

/// Turns `edge` from the tile's left into its right, and `steps` from its top into its foot. A step
/// along a row is 0 if it rises, 1 if it is level and 3 if it falls.
void fill_tile(Table tile, Edge& edge, std::uint8_t* steps);

}  // namespace puzzler::edit_distance
