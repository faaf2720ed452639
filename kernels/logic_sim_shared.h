#ifndef PUZZLER_LOGIC_SIM_SHARED_H
#define PUZZLER_LOGIC_SIM_SHARED_H

#include "shared.h"

SHARED_BEGIN(logic_sim)

/// In the kernel that squares.
SHARED_CONSTANT(ulong, rows_per_item, 8);

SHARED_END

#endif
