// The tiled kernels of heat_world.cl.
//
// Awake tiles are kept in a list that only grows. Before round r, counts[2r] + counts[2r + 1] are
// in it; the second number is those added by the round before.

bool is_loud(float8 peaks, float quiet) { return any(peaks > quiet); }

// Lists the tiles whose halo holds the patch at (x, y) of the padded plate.
void wake_around(Grid grid, uint x, uint y, global uint* is_awake, global uint* free_places,
                 global uint* added) {
  const uint last_column = min(x / grid.tile_side, grid.tiles_across - 1);
  const uint last_row = min(y / grid.tile_side, grid.tiles_down - 1);
  for (uint row = sub_sat(y, 2 * grid.halo) / grid.tile_side; row <= last_row; ++row) {
    for (uint column = sub_sat(x, 2 * grid.halo) / grid.tile_side; column <= last_column;
         ++column) {
      const uint tile = row * grid.tiles_across + column;
      if (atomic_xchg(is_awake + tile, 1) == 0) free_places[atomic_inc(added)] = tile;
    }
  }
}

kernel void wake_first(LaunchRange range, Grid grid, float quiet, global const float* heat,
                       global uint* is_awake, global uint* awake, global uint* counts) {
  if (!in_range(range)) return;
  const uint x = (uint)item_index(range, 0) * patch_side;
  const uint y = (uint)item_index(range, 1) * patch_side;
  float8 peaks = 0;
  for (ulong row = y; row < y + patch_side; ++row) {
    peaks = fmax(peaks, fabs(*(global const float8*)(heat + row * grid.pitch + x)));
  }
  if (is_loud(peaks, quiet)) wake_around(grid, x, y, is_awake, awake, counts + 1);
}

typedef struct {
  float8 above;
  float8 below;
  float left[patch_side];
  float right[patch_side];
} Surround;

// These spell out each lane, since Oclgrind's check for uninitialised values crashes on swizzles.
float8 after(float first, float8 v) {
  return (float8)(first, v.s0, v.s1, v.s2, v.s3, v.s4, v.s5, v.s6);
}
float8 before(float8 v, float last) {
  return (float8)(v.s1, v.s2, v.s3, v.s4, v.s5, v.s6, v.s7, last);
}

// Each half of each edge has its own array, which avoids bank conflicts.
void put_edge(local float4* edges, uint side, uint item, float8 v) {
  const uint items = get_local_size(0) * get_local_size(1);
  edges[2 * side * items + item] = (float4)(v.s0, v.s1, v.s2, v.s3);
  edges[(2 * side + 1) * items + item] = (float4)(v.s4, v.s5, v.s6, v.s7);
}

float8 get_edge(local const float4* edges, uint side, uint item) {
  const uint items = get_local_size(0) * get_local_size(1);
  const float4 lo = edges[2 * side * items + item];
  const float4 hi = edges[(2 * side + 1) * items + item];
  return (float8)(lo.s0, lo.s1, lo.s2, lo.s3, hi.s0, hi.s1, hi.s2, hi.s3);
}

#if PUZZLER_NVIDIA_SM
// A row of items lies within one warp, so its sides can go from register to register. The value is
// from the item that is `lanes` further on.
float from_lane(float value, int lanes) {
  uint bits = as_uint(value);
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;"
               : "+r"(bits)
               : "r"((uint)(get_local_id(1) * get_local_size(0) + get_local_id(0)) + lanes));
  return as_float(bits);
}
#endif

#define COLUMN(rows, x) \
  (float8)(rows[0].x, rows[1].x, rows[2].x, rows[3].x, rows[4].x, rows[5].x, rows[6].x, rows[7].x)

// Trades edges with the neighbouring items. At the rim of the halo any neighbour will do. `turn`
// counts the calls.
__attribute__((always_inline)) void trade_edges(const float8* patch, Surround* around,
                                                local float4* edges, uint turn) {
  const uint side = get_local_size(0);
  const uint column = get_local_id(0);
  const uint row = get_local_id(1);
  const uint item = row * side + column;
#if PUZZLER_NVIDIA_SM
  // The sides' room lets the turns alternate, which saves a barrier.
  const uint top = turn % 2 * 2;
#pragma unroll
  for (int y = 0; y < patch_side; ++y) {
    around->left[y] = from_lane(patch[y].s7, -1);
    around->right[y] = from_lane(patch[y].s0, 1);
  }
#else
  const uint top = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  put_edge(edges, 2, item, COLUMN(patch, s0));
  put_edge(edges, 3, item, COLUMN(patch, s7));
#endif
  put_edge(edges, top, item, patch[0]);
  put_edge(edges, top + 1, item, patch[patch_side - 1]);
  barrier(CLK_LOCAL_MEM_FENCE);
  around->above = get_edge(edges, top + 1, row > 0 ? item - side : item);
  around->below = get_edge(edges, top, row + 1 < side ? item + side : item);
#if !PUZZLER_NVIDIA_SM
  vstore8(get_edge(edges, 3, column > 0 ? item - 1 : item), 0, around->left);
  vstore8(get_edge(edges, 2, column + 1 < side ? item + 1 : item), 0, around->right);
#endif
}

// Each sum of two diagonal neighbours serves both the cells that touch them.
__attribute__((always_inline)) void step_patch(float8* heat, const float8* factors,
                                               const Surround* around, Rule rule, bool is_wild) {
  float8 above = around->above;
  float8 later_pairs = 0;
#pragma unroll
  for (int y = 0; y < patch_side; ++y) {
    const float8 self = heat[y];
    const float8 below = y + 1 < patch_side ? heat[(y + 1) % patch_side] : around->below;
    const float8 left = after(around->left[y], self);
    const float8 right = before(self, around->right[y]);
    const float8 earlier_pairs = y == 0 ? above + left : after(above.s0 + left.s0, later_pairs);
    later_pairs = right + below;
    heat[y] = is_wild ? wild_means(rule, factors[y], self, above, below, left, right)
                      : factors[y] * mad(self, (float8)rule.ratio, earlier_pairs + later_pairs);
    above = self;
  }
}

// Puts back the held cells, which have been stepped like any other. They are few, and a round lasts
// as long as its slowest item, so only the rows in `held_rows` are touched.
__attribute__((always_inline)) void restore_held(float8* heat, const float8* factors,
                                                 uint held_rows, global const float* first,
                                                 uint pitch) {
#pragma unroll
  for (int y = 0; y < patch_side; ++y) {
    if ((held_rows & 1U << y) != 0)
      heat[y] = select(heat[y], *(global const float8*)(first + y * pitch), as_int8(factors[y]));
  }
}

float8 factors_of(local const float* table, uchar8 codes) {
  return (float8)(table[codes.s0], table[codes.s1], table[codes.s2], table[codes.s3],
                  table[codes.s4], table[codes.s5], table[codes.s6], table[codes.s7]);
}

// The groups share the awake tiles, and advance each by `steps`, which is at most the halo.
kernel void run_round(LaunchRange range, Grid grid, Rule rule, uint round, uint steps,
                      global const uchar* restrict codes, global const float* restrict heat,
                      global float* restrict next, global uint* is_awake, global uint* awake,
                      global uint* counts, local float4* edges) {
  local float table[8];
  const uint side = get_local_size(0);
  const uint column = get_local_id(0);
  const uint row = get_local_id(1);
  const uint margin = grid.halo / patch_side;
  const uint depth = min(min(column, row), side - 1 - max(column, row));
  const uint count = counts[2 * round] + counts[2 * round + 1];
  if (row == 0 && column == 0) {
#pragma unroll
    for (int code = 0; code < 8; ++code) table[code] = rule.factors[code];
    if (group_index(range, 0) == 0) counts[2 * round + 2] = count;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  uint turn = 0;
  for (uint place = (uint)group_index(range, 0); place < count;
       place += (uint)group_count(range, 0)) {
    const uint x = awake[place] % grid.tiles_across * grid.tile_side + column * patch_side;
    const uint y = awake[place] / grid.tiles_across * grid.tile_side + row * patch_side;
    const ulong corner = (ulong)y * grid.pitch + x;
    float8 patch[patch_side];
    float8 factors[patch_side];
    uint held_rows = 0;
#pragma unroll
    for (int i = 0; i < patch_side; ++i) {
      patch[i] = *(global const float8*)(heat + corner + i * grid.pitch);
      factors[i] = factors_of(table, *(global const uchar8*)(codes + corner + i * grid.pitch));
      held_rows |= (uint)any(as_int8(factors[i])) << i;
    }

    for (uint step = 0; step < steps; ++step) {
      Surround around;
      trade_edges(patch, &around, edges, turn++);
      if (rule.is_wild) {
        step_patch(patch, factors, &around, rule, true);
      } else {
        step_patch(patch, factors, &around, rule, false);
      }
      if (held_rows != 0) restore_held(patch, factors, held_rows, heat + corner, grid.pitch);
    }

    if (depth >= margin) {
      float8 peaks = 0;
#pragma unroll
      for (int i = 0; i < patch_side; ++i) {
        *(global float8*)(next + corner + i * grid.pitch) = patch[i];
        peaks = fmax(peaks, fabs(patch[i]));
      }
      if (depth < 2 * margin && is_loud(peaks, rule.quiet)) {
        wake_around(grid, x, y, is_awake, awake + count, counts + 2 * round + 3);
      }
    }
  }
}
