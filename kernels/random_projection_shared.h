#ifndef PUZZLER_RANDOM_PROJECTION_SHARED_H
#define PUZZLER_RANDOM_PROJECTION_SHARED_H

#include "shared.h"

SHARED_BEGIN(random_projection)

/// Rows of the table start in different banks, or points with one low byte would all collide.
SHARED_CONSTANT(uint, table_stride, 258);

/// Windows close in the order they open, so those that matter to an arc are consecutive: first the
/// ones already open at its start, then the ones that open inside it.
SHARED_STRUCT(Arc) {
  uint start;
  uint width;
  uint first_window;
  uint already_open;
  uint opening;
  uint closing;
};

SHARED_END

#endif
