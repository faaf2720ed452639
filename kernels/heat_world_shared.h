#ifndef PUZZLER_HEAT_WORLD_SHARED_H
#define PUZZLER_HEAT_WORLD_SHARED_H

#include "shared.h"

SHARED_BEGIN(heat_world)

// A live cell's code is the number of its neighbours that conduct.
SHARED_CONSTANT(uchar, held_code, 5);
SHARED_CONSTANT(uchar, insulator_code, 6);
/// The side of the cells that one work-item keeps in its registers.
SHARED_CONSTANT(ulong, patch_side, 8);

SHARED_STRUCT(Rule) {
  float factors[8];  ///< By code: negative if held, and 0 for an insulator.
  float rate;
  float keep;
  float ratio;
  /// Small enough that n rounds of sleep use a quarter of what the strict rule allows.
  float quiet;
  uint is_wild;
};

SHARED_STRUCT(Grid) {
  uint pitch;
  uint halo;
  uint tile_side;
  uint tiles_across;
  uint tiles_down;
};

SHARED_END

#endif
