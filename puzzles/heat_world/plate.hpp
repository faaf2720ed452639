// The form in which both fast engines take the plate.
//
// With insulators read as 0, a live cell becomes factor * (ratio * T + the sum of its neighbours),
// where the factor depends only on how many of them conduct. That is a weighted mean, so heat that
// starts within [-1, 1] needs no limiting until the end. Other plates are *wild*: huge neighbours
// may cancel, which magnifies any rounding, so they are stepped exactly as defined. A live cell's
// factor is then the weight to divide by.
//
// The engines advance tiles by a *round* of several steps at a time. A tile sleeps until some heat
// within a round's reach of it exceeds the plate's `quiet` level. Each round's sleep changes a cell
// by at most twice that, and a weighted mean never magnifies an error.
#pragma once

#include "kernels/heat_world_shared.h"
#include "puzzles/heat_world/puzzle.hpp"

namespace puzzler::heat_world {

struct Plate {
  List<std::uint8_t> codes;
  /// For each row, 0 if all its heat is +0.
  List<std::uint8_t> warm_rows;
  Rule rule;
};

Plate survey(const Input& input);

}  // namespace puzzler::heat_world
