// A *marker* is a place in a text whose next four bytes pass a test. The same bytes pass it
// wherever they are, so to find a piece that begins at a marker, only markers need be looked at.
#pragma once

#include <array>

#include "puzzles/edit_distance/table.hpp"

namespace puzzler::edit_distance {

inline constexpr std::int64_t marker_batch = 4096;
/// It has a little room to spare.
using MarkerPlaces = std::array<std::uint16_t, marker_batch + 4>;

/// Those of the first `count` places, up to a batch, that are markers. About one in `rarity` is,
/// which is a power of two up to 256. There must be three more bytes after those places.
std::span<const std::uint16_t> find_markers(const std::uint8_t* text, std::int64_t count,
                                            int rarity, MarkerPlaces& places);

}  // namespace puzzler::edit_distance
