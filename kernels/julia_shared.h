#ifndef PUZZLER_JULIA_SHARED_H
#define PUZZLER_JULIA_SHARED_H

#include "shared.h"

SHARED_BEGIN(julia)

/// A prime, so that the tests of puzzles/julia/trap.hpp meet every phase of a short cycle.
SHARED_CONSTANT(uint, block_steps, 7);

SHARED_END

#endif
