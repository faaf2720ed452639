// Tells which short pieces of a are unique in b; see anchors.hpp.
#pragma once

#include "puzzles/edit_distance/table.hpp"

namespace puzzler::edit_distance {

inline constexpr std::int64_t seed_length = 19;

/// Each of `rows` starts a piece of a that occurs in b. The result for it is 1 only if it occurs
/// nowhere else there. A 0 proves nothing.
List<std::uint8_t> occur_once(Table table, std::span<const std::int64_t> rows);

}  // namespace puzzler::edit_distance
