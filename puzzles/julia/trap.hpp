// Two exact ways to tell early that a pixel never escapes, which both engines use between blocks of
// steps. Its orbit may enter a trap; or it may come back to a point that it has been at before.
#pragma once

#include "kernels/julia_shared.h"
#include "puzzles/julia/puzzle.hpp"

namespace puzzler::julia {

/// A disc that no orbit escapes from, rounding and all. It is empty if none was found.
struct Trap {
  float re = 0;
  float im = 0;
  float radius_squared = -1;
  /// The orbit of 0 stays bounded, so probably some pixels never escape.
  bool has_interior = false;
};

Trap find_trap(const Input& input);

}  // namespace puzzler::julia
