// The CPU engine's work on one tile.
#pragma once

#include "puzzles/heat_world/plate.hpp"

namespace puzzler::heat_world {

inline constexpr std::size_t tile_side = 128;
/// The most steps in a round, and so the width of the halo that a tile reads.
inline constexpr std::size_t halo = 16;

/// The corner of a tile's halo, in arrays whose rows are `pitch` apart and 64-byte aligned.
struct Tile {
  const float* heat;
  const float* factors;
  float* next;
  std::size_t pitch;
};

bool is_quiet(const Rule& rule, const Tile& tile);

/// Writes the tile, without its halo, as it is after `steps` steps.
void advance(const Rule& rule, const Tile& tile, std::size_t steps);

}  // namespace puzzler::heat_world
