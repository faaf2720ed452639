// heat_world; puzzles/heat_world/plate.hpp has the method. The plate is padded with insulators to
// whole tiles and a halo, so that no load needs a bounds test and all are aligned.

// The sums of a wild plate must round as the definition's do.
#pragma OPENCL FP_CONTRACT OFF

#define HELD 5
#define INSULATOR 6
#define PATCH 8

typedef struct {
  float factors[8];
  float rate;
  float keep;
  float ratio;
  float quiet;
  uint is_wild;
} Rule;

typedef struct {
  uint pitch;
  uint halo;
  uint tile_side;
  uint tiles_across;
  uint tiles_down;
} Grid;

ulong padded_index(Grid grid, ulong x, ulong y) {
  return (y + grid.halo) * grid.pitch + x + grid.halo;
}

kernel void pad(LaunchRange range, Grid grid, uint width, uint height, global const float* given,
                global const uchar* given_codes, global float* heat, global float* next,
                global uchar* codes) {
  if (!in_range(range)) return;
  const ulong x = item_index(range, 0) - grid.halo;
  const ulong y = item_index(range, 1) - grid.halo;
  const uchar code = x < width && y < height ? given_codes[y * width + x] : INSULATOR;
  const ulong cell = padded_index(grid, x, y);
  codes[cell] = code;
  heat[cell] = next[cell] = code == INSULATOR ? 0 : given[y * width + x];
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
    answer = codes[cell] < HELD ? clamp(heat[cell], -1.0f, 1.0f) : given[y * width + x];
  answers[item_index(range, 1) * item_count(range, 0) + i] = answer;
}

#define WILD_MEAN(rule, factor, self, above, below, left, right)                     \
  clamp((factor) * (rule.keep * (self) + rule.rate * (above) + rule.rate * (below) + \
                    rule.rate * (left) + rule.rate * (right)),                       \
        -1.0f, 1.0f)

// One step of one cell, for devices whose groups are too small to hold a tile.
kernel void run_step(LaunchRange range, Grid grid, Rule rule, global const uchar* codes,
                     global const float* heat, global float* next) {
  if (!in_range(range)) return;
  const ulong cell = padded_index(grid, item_index(range, 0), item_index(range, 1));
  if (codes[cell] >= HELD) return;
  const float factor = rule.factors[codes[cell]] / (rule.is_wild ? 1 : rule.rate);
  next[cell] = WILD_MEAN(rule, factor, heat[cell], heat[cell - grid.pitch], heat[cell + grid.pitch],
                         heat[cell - 1], heat[cell + 1]);
}

#include "heat_world_tiles.cl"
