#ifndef PUZZLER_MINING_SHARED_H
#define PUZZLER_MINING_SHARED_H

#include "shared.h"

SHARED_BEGIN(mining)

/// The sieve leaves out the terms that are rotated by less.
SHARED_CONSTANT(uint, least_rotation, 11);

SHARED_END

#endif
