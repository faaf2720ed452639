// A search for circuits whose delays are nearly all different. Few gates are then at any one
// distance, so it takes a whole band of distances at once, as delta-stepping does.
#pragma once

#include <optional>

#include "puzzles/hold_time/puzzle.hpp"

namespace puzzler::hold_time {

/// Judging by a sample.
bool delays_differ(const Input& input);

/// A gate is visited again whenever a shorter way to it is found. If that takes more than linear
/// time, this gives up.
std::optional<std::uint32_t> search_in_bands(const Input& input);

}  // namespace puzzler::hold_time
