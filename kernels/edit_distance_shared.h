#ifndef PUZZLER_EDIT_DISTANCE_SHARED_H
#define PUZZLER_EDIT_DISTANCE_SHARED_H

#include "shared.h"

SHARED_BEGIN(edit_distance)

/// A work-item fills so many columns in a turn, one for each bit of a word.
SHARED_CONSTANT(long, block_columns, 32);
/// One for each value of a byte's low half, and one for each of its high half.
SHARED_CONSTANT(ulong, table_words_per_item, 32);

SHARED_END

#endif
