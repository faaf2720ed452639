#ifndef PUZZLER_LOGIC_SIM_SHARED_H
#define PUZZLER_LOGIC_SIM_SHARED_H

#include "shared.h"

SHARED_BEGIN(logic_sim)

/// In the kernel that squares.
SHARED_CONSTANT(ulong, rows_per_item, 8);
/// The side of the bits that a warp makes on the tensor cores.
SHARED_CONSTANT(ulong, warp_side, 64);

SHARED_END

#endif
