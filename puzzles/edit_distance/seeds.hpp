// Tells which short pieces of a are unique in b; see anchors.hpp.
#pragma once

#include "puzzles/edit_distance/table.hpp"

namespace puzzler::edit_distance {

inline constexpr std::int64_t seed_length = 16;

/// Fills `seeds` with pieces of `text` that begin at markers (markers.hpp) and do not overlap, as
/// far as it has them. Returns how many. A seed is kept as its hash.
std::size_t pick_seeds(Text text, int rarity, std::span<std::uint64_t> seeds);

/// Each seed occurs in `text`. The result for it is 1 only if it does so once. A 0 proves nothing.
List<std::uint8_t> occur_once(Text text, int rarity, std::span<const std::uint64_t> seeds);

}  // namespace puzzler::edit_distance
