// Every pixel must be exact, so no product may be fused with a sum.
#pragma OPENCL FP_CONTRACT OFF

#include "julia_shared.h"

#define ESCAPE_SQUARE (4 + 0x1p-21f)

float product(float a, float b) {
#if PUZZLER_NVIDIA_SM
  // NVIDIA's assembler may fuse any product that does not name its rounding.
  uint rounded;  // The sanitizer knows only this kind of register.
  asm("mul.rn.f32 %0, %1, %2;" : "=r"(rounded) : "r"(as_uint(a)), "r"(as_uint(b)));
  return as_float(rounded);
#else
  return a * b;
#endif
}

// Steps z, and returns whether it was still inside before that.
bool advance(float2* z, float2 c) {
  const float aa = product(z->x, z->x);
  const float bb = product(z->y, z->y);
  const float ab = product(z->x, z->y);
  *z = (float2)((aa - bb) + c.x, (ab + ab) + c.y);
  return aa + bb <= ESCAPE_SQUARE;
}

uchar escape_time(float2 z, float2 c, uint limit, float2 trap, float trap_square) {
  float2 saved = z;
  bool inside = true;
  uint steps_inside = 0;
  for (uint block = 1; block <= limit / block_steps; ++block) {
#pragma unroll
    for (uint k = 0; k < block_steps; ++k) {
      inside &= advance(&z, c);
      steps_inside += inside;
    }
    if (!inside) return steps_inside + 1;
    const float2 apart = z - trap;
    if (apart.x * apart.x + apart.y * apart.y < trap_square || (z.x == saved.x && z.y == saved.y))
      return 0;
    if ((block & (block - 1)) == 0) saved = z;
  }
  for (; steps_inside < limit; ++steps_inside) {
    if (!advance(&z, c)) return steps_inside + 1;
  }
  return 0;
}

kernel void draw(LaunchRange range, uint first, uint w, float2 spacing, float2 c, uint limit,
                 float2 trap, float trap_square, global uchar* pixels) {
  if (!in_range(range)) return;
  const uint i = item_index(range, 0);
  const uint y = (first + i) / w;
  const uint x = first + i - y * w;
  const float2 z = (float2)(product(x, spacing.x) - 1.5f, product(y, spacing.y) - 1.5f);
  pixels[i] = escape_time(z, c, limit, trap, trap_square);
}

kernel void square(float x, global float* result) { *result = product(x, x); }
