#ifndef PUZZLER_DECOMPOSE_SHARED_H
#define PUZZLER_DECOMPOSE_SHARED_H

#include "shared.h"

SHARED_BEGIN(decompose)

SHARED_CONSTANT(ulong, panel_width, 64);
SHARED_CONSTANT(ulong, panel_words, panel_width / 4);
/// The most panels in a batch. With more, a sum might not fit a byte once it is folded.
SHARED_CONSTANT(ulong, batch_panels, 4);
/// The side of the entries that one work-item updates.
SHARED_CONSTANT(ulong, patch_side, 8);

SHARED_END

#endif
