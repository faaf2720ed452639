#ifndef PUZZLER_RANK_SHARED_H
#define PUZZLER_RANK_SHARED_H

#include "shared.h"

SHARED_BEGIN(rank)

/// The counts that one work-item adds up.
SHARED_CONSTANT(ulong, stretch_length, 128);

SHARED_END

#endif
