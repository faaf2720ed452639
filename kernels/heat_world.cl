// heat_world; puzzles/heat_world/plate.hpp has the method. The plate is padded with insulators to
// whole tiles and a halo, so that no load needs a bounds test and all are aligned.

// The sums of a wild plate must round as the definition's do.
#pragma OPENCL FP_CONTRACT OFF

#include "heat_world_shared.h"
#include "portable.cl"

ulong padded_index(Grid grid, ulong x, ulong y) {
  return (y + grid.halo) * grid.pitch + x + grid.halo;
}

kernel void pad(LaunchRange range, Grid grid, uint width, uint height, global const float* given,
                global const uchar* given_codes, global float* heat, global float* next,
                global uchar* codes) {
  if (!in_range(range)) return;
  const ulong x = item_index(range, 0) - grid.halo;
  const ulong y = item_index(range, 1) - grid.halo;
  const uchar code = x < width && y < height ? given_codes[y * width + x] : insulator_code;
  const ulong cell = padded_index(grid, x, y);
  codes[cell] = code;
  heat[cell] = next[cell] = code == insulator_code ? 0 : given[y * width + x];
}

// Gathers the listed tiles' answers, one whole tile after another. Cells past the plate are 0.
kernel void collect(LaunchRange range, Grid grid, uint width, uint height, global const uint* tiles,
                    global const uchar* codes, global const float* heat, global const float* given,
                    global float* answers) {
  if (!in_range(range)) return;
  const uint i = (uint)item_index(range, 0);
  const uint tile = tiles[item_index(range, 1)];
  const ulong x = tile % grid.tiles_across * grid.tile_side + i % grid.tile_side;
  const ulong y = tile / grid.tiles_across * grid.tile_side + i / grid.tile_side;
  const ulong cell = padded_index(grid, x, y);
  float answer = 0;
  if (x < width && y < height)
    answer = codes[cell] < held_code ? clamp(heat[cell], -1.0f, 1.0f) : given[y * width + x];
  answers[item_index(range, 1) * item_count(range, 0) + i] = answer;
}

// A device's division may be off by a few units. Remainders are exact, so one correction leaves it
// within a unit, and the nearer of that and its neighbour is the right quotient.
#define DEFINE_WILD_MEAN(name, Real, as_bits, as_real)                                             \
  Real name(Rule rule, Real weight, Real self, Real above, Real below, Real left, Real right) {    \
    const Real sum = rule.keep * self + rule.rate * above + rule.rate * below + rule.rate * left + \
                     rule.rate * right;                                                            \
    const Real size = fabs(sum);                                                                   \
    const Real rough = size / weight;                                                              \
    const Real near = rough + fma(-rough, weight, size) / weight;                                  \
    const Real rest = fma(-near, weight, size);                                                    \
    const Real other = rest > 0 ? as_real(as_bits(near) + 1) : as_real(as_bits(near) - 1);         \
    const Real mean = fabs(fma(-other, weight, size)) < fabs(rest) ? other : near;                 \
    return weight > 0 ? copysign(fmin(mean, 1.0f), sum) : (Real)0;                                 \
  }

DEFINE_WILD_MEAN(wild_mean, float, as_int, as_float)
DEFINE_WILD_MEAN(wild_means, float8, as_int8, as_float8)

// One step of one cell, for devices whose groups are too small to hold a tile.
kernel void run_step(LaunchRange range, Grid grid, Rule rule, global const uchar* codes,
                     global const float* heat, global float* next) {
  if (!in_range(range)) return;
  const ulong cell = padded_index(grid, item_index(range, 0), item_index(range, 1));
  if (codes[cell] >= held_code) return;
  const float factor = rule.factors[codes[cell]];
  next[cell] =
      wild_mean(rule, rule.is_wild ? factor : rule.rate / factor, heat[cell],
                heat[cell - grid.pitch], heat[cell + grid.pitch], heat[cell - 1], heat[cell + 1]);
}

#include "heat_world_tiles.cl"
