#ifndef PUZZLER_RANK_SHARED_H
#define PUZZLER_RANK_SHARED_H

#include "shared.h"

SHARED_BEGIN(rank)

/// The counts that one work-item adds up.
SHARED_CONSTANT(ulong, stretch_length, 128);
/// The shares of a hub that one work-item adds up.
SHARED_CONSTANT(ulong, piece_length, 64);
SHARED_CONSTANT(ulong, chunk_length, 256);

/// Some of a hub's sources, for sorting.
SHARED_STRUCT(Chunk) {
  uint list_start;
  uint list_length;
  uint offset;
};

SHARED_END

#endif
