// integral; puzzles/integral/method.hpp says what is to be summed.

#include "integral_shared.h"
#include "portable.cl"

// y must round as the definition's does.
#pragma OPENCL FP_CONTRACT OFF

#define MOST_ITEMS 64

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double Real;
#define HEADROOM 0
Real density(float a, float b, float c) { return exp(-0.5 * ((double)a + b + c)); }
#else
// Adding the exponents would round them. The scaling keeps every term that matters a normal number.
typedef float Real;
#define HEADROOM 60
Real density(float a, float b, float c) {
  return 0x1p60f * exp(-0.5f * a) * exp(-0.5f * b) * exp(-0.5f * c);
}
#endif

typedef struct {
  float matrix[9];
  float shift[3];
} Form;

// `nodes` has the places and weights of the three axes in turn. Group (s, p) sums slice s of the
// rows of plane `first_plane` + p, leaving out that plane's weight.
kernel void sum_slices(LaunchRange range, Form form, global const float2* nodes, uint planes,
                       uint rows, uint columns, uint first_plane, global Partial* sums) {
  local Real totals[MOST_ITEMS];
  const ulong slice = group_index(range, 0);
  const ulong slices = group_count(range, 0);
  const float x0 = nodes[first_plane + group_index(range, 1)].x;
  const float start0 = form.shift[0] + form.matrix[0] * x0;
  const float start1 = form.shift[1] + form.matrix[3] * x0;
  const float start2 = form.shift[2] + form.matrix[6] * x0;
  global const float2* const first_row = nodes + planes + rows * slice / slices;
  const uint count = (uint)(rows * (slice + 1) / slices - rows * slice / slices);

  Real total = 0;
  FOR_SHARE (k, columns) {
    const float2 column = nodes[(ulong)planes + rows + k];
    Real line = 0;
    for (uint j = 0; j < count; ++j) {
      const float2 row = first_row[j];
      const float y0 = start0 + form.matrix[1] * row.x + form.matrix[2] * column.x;
      const float y1 = start1 + form.matrix[4] * row.x + form.matrix[5] * column.x;
      const float y2 = start2 + form.matrix[7] * row.x + form.matrix[8] * column.x;
      line += density(y0 * y0, y1 * y1, y2 * y2) * row.y;
    }
    total += line * column.y;
  }
  totals[get_local_id(0)] = total;
  barrier(CLK_LOCAL_MEM_FENCE);

  if (get_local_id(0) == 0) {
    for (uint i = 1; i < get_local_size(0); ++i) total += totals[i];
    const int exponent = total == 0 ? 0 : ilogb(total);
    const Real fraction = ldexp(total, -exponent);
    const Partial partial = {(float)fraction, (float)(fraction - (float)fraction),
                             exponent - HEADROOM};
    sums[group_index(range, 1) * slices + slice] = partial;
  }
}
