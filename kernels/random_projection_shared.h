#ifndef PUZZLER_RANDOM_PROJECTION_SHARED_H
#define PUZZLER_RANDOM_PROJECTION_SHARED_H

#include "shared.h"

SHARED_BEGIN(random_projection)

/// Rows of the table start in different banks, or points with one low byte would all collide.
SHARED_CONSTANT(uint, table_stride, 258);

/// They are spread evenly round the circle. This is over twice the edges in any arc.
SHARED_CONSTANT(uint, idle_edges, 256);

SHARED_STRUCT(Problem) {
  uint n;
  uint window_width;  ///< 0 stands for the whole circle.
  uint columns;       ///< How many are set.
  uint column_shift;  ///< From a point to its bucket in the index of columns.
  uint row_step;      ///< From one row's point to the next's.
  uint first_row;
  uint rows;
};

SHARED_END

#endif
