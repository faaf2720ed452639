#ifndef PUZZLER_ISING_SHARED_H
#define PUZZLER_ISING_SHARED_H

#include "shared.h"

SHARED_BEGIN(ising)

SHARED_CONSTANT(ulong, tile_width, 32);
SHARED_CONSTANT(ulong, tile_height, 64);
/// Their bits make a byte.
SHARED_CONSTANT(ulong, sites_per_item, 8);

SHARED_END

#endif
