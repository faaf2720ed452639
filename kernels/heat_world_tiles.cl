// The tiled kernels of heat_world.cl.
//
// Awake tiles are kept in a list that only grows. Before round r, counts[2r] + counts[2r + 1] are
// in it; the second number is those added by the round before.

bool is_loud(float8 peaks, float quiet) { return any(peaks > quiet); }

void wake(Grid grid, uint column, uint row, global uint* is_awake, global uint* free_places,
          global uint* added) {
  if (column >= grid.tiles_across || row >= grid.tiles_down) return;
  const uint tile = row * grid.tiles_across + column;
  if (atomic_xchg(is_awake + tile, 1) == 0) free_places[atomic_inc(added)] = tile;
}

// Wakes the tiles whose halo holds a loud patch of the padded plate.
kernel void wake_first(LaunchRange range, Grid grid, float quiet, global const float* heat,
                       global uint* is_awake, global uint* awake, global uint* counts) {
  if (!in_range(range)) return;
  const uint x = (uint)item_index(range, 0) * patch_side;
  const uint y = (uint)item_index(range, 1) * patch_side;
  float8 peaks = 0;
  for (ulong row = y; row < y + patch_side; ++row) {
    peaks = fmax(peaks, fabs(*(global const float8*)(heat + row * grid.pitch + x)));
  }
  if (!is_loud(peaks, quiet)) return;
  const uint side = grid.tile_side;
  for (uint row = sub_sat(y, 2 * grid.halo) / side; row <= y / side; ++row) {
    for (uint column = sub_sat(x, 2 * grid.halo) / side; column <= x / side; ++column)
      wake(grid, column, row, is_awake, awake, counts + 1);
  }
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

// An item sends its edges, and after a barrier receives its neighbours'. At the rim of the halo any
// neighbour will do.
#if PUZZLER_NVIDIA_SM
// A row of items lies within one warp, so the sides go from register to register. The steps use
// the sides' room and the ends' in turn, and so need no second barrier.
#define ENDS(step) (step % 2 * 2)
#define END_STEP

float from_item(float value, uint item) {
  uint bits = as_uint(value);
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(bits) : "r"(item));
  return as_float(bits);
}
#else
#define ENDS(step) 0
#define END_STEP barrier(CLK_LOCAL_MEM_FENCE)
#define COLUMN(rows, x) \
  (float8)(rows[0].x, rows[1].x, rows[2].x, rows[3].x, rows[4].x, rows[5].x, rows[6].x, rows[7].x)
#endif

__attribute__((always_inline)) void send_edges(const float8* patch, Surround* around,
                                               local float4* edges, uint item, uint step) {
#if PUZZLER_NVIDIA_SM
#pragma unroll
  for (int y = 0; y < patch_side; ++y) {
    around->left[y] = from_item(patch[y].s7, item - 1);
    around->right[y] = from_item(patch[y].s0, item + 1);
  }
#else
  put_edge(edges, 2, item, COLUMN(patch, s0));
  put_edge(edges, 3, item, COLUMN(patch, s7));
#endif
  put_edge(edges, ENDS(step), item, patch[0]);
  put_edge(edges, ENDS(step) + 1, item, patch[patch_side - 1]);
}

__attribute__((always_inline)) void receive_edges(Surround* around, local const float4* edges,
                                                  uint item, uint step) {
  const uint side = get_local_size(0);
  around->above = get_edge(edges, ENDS(step) + 1, get_local_id(1) > 0 ? item - side : item);
  around->below = get_edge(edges, ENDS(step), get_local_id(1) + 1 < side ? item + side : item);
#if !PUZZLER_NVIDIA_SM
  vstore8(get_edge(edges, 3, get_local_id(0) > 0 ? item - 1 : item), 0, around->left);
  vstore8(get_edge(edges, 2, get_local_id(0) + 1 < side ? item + 1 : item), 0, around->right);
#endif
}

// A tile is FREE if none of its cells is held.
typedef enum { FREE, HELD, WILD } Sort;

// Each sum of two diagonal neighbours serves both the cells that touch them.
__attribute__((always_inline)) void step_patch(float8* heat, const float8* factors,
                                               const Surround* around, Rule rule, Sort sort) {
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
    const float8 next =
        sort == WILD ? wild_means(rule, factors[y], self, above, below, left, right)
                     : factors[y] * mad(self, (float8)rule.ratio, earlier_pairs + later_pairs);
    heat[y] = sort == FREE ? next : select(next, self, as_int8(factors[y]));
    above = self;
  }
}

float8 factors_of(local const float* table, uchar8 codes) {
  return (float8)(table[codes.s0], table[codes.s1], table[codes.s2], table[codes.s3],
                  table[codes.s4], table[codes.s5], table[codes.s6], table[codes.s7]);
}

// Each sort of tile has its own loop, so that the compiler can overlap a step with its exchange.
#define TAKE_STEPS(only)                                           \
  for (uint step = 0; step < (sort == only ? steps : 0); ++step) { \
    Surround around;                                               \
    send_edges(patch, &around, edges, item, step);                 \
    barrier(CLK_LOCAL_MEM_FENCE);                                  \
    receive_edges(&around, edges, item, step);                     \
    step_patch(patch, factors, &around, rule, only);               \
    END_STEP;                                                      \
  }

// Of three tiles in a line, with the group's own in the middle, those whose halo holds this patch.
// They are `stride` bits apart.
uint tiles_reached(uint place, uint margin, uint stride) {
  return (place < 2 * margin) | 1U << stride |
         (place + 2 * margin >= get_local_size(0)) << 2 * stride;
}

// The groups share the awake tiles, and advance each by `steps`, which is at most the halo.
kernel void run_round(LaunchRange range, Grid grid, Rule rule, uint round, uint steps,
                      global const uchar* restrict codes, global const float* restrict heat,
                      global float* restrict next, global uint* is_awake, global uint* awake,
                      global uint* counts, local float4* edges) {
  local float table[8];
  local uint last_held;  // The place of the last tile that had a held cell.
  local uint reached;    // A bit for each of the 3 x 3 tiles that is to be woken.
  const uint side = get_local_size(0);
  const uint column = get_local_id(0);
  const uint row = get_local_id(1);
  const uint item = row * side + column;
  const uint margin = grid.halo / patch_side;
  const uint depth = min(min(column, row), side - 1 - max(column, row));
  const uint count = counts[2 * round] + counts[2 * round + 1];
  if (item == 0) {
#pragma unroll
    for (int code = 0; code < 8; ++code) table[code] = rule.factors[code];
    last_held = UINT_MAX;
    reached = 0;
    if (group_index(range, 0) == 0) counts[2 * round + 2] = count;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // The first tiles hold the sources, and take longest. So the tiles are dealt to and fro.
  const uint groups = (uint)group_count(range, 0);
  for (uint place = (uint)group_index(range, 0); place < count;
       place += 2 * (groups - place % groups) - 1) {
    const uint across = awake[place] % grid.tiles_across;
    const uint down = awake[place] / grid.tiles_across;
    const ulong corner = (ulong)(down * grid.tile_side + row * patch_side) * grid.pitch +
                         across * grid.tile_side + column * patch_side;
    float8 patch[patch_side];
    float8 factors[patch_side];
    int8 signs = 0;
#pragma unroll
    for (int i = 0; i < patch_side; ++i) {
      patch[i] = *(global const float8*)(heat + corner + i * grid.pitch);
      factors[i] = factors_of(table, *(global const uchar8*)(codes + corner + i * grid.pitch));
      signs |= as_int8(factors[i]);
    }
    if (any(signs)) SHARED_STORE(local, &last_held, place);
    barrier(CLK_LOCAL_MEM_FENCE);

    const Sort sort = rule.is_wild ? WILD : last_held == place ? HELD : FREE;
    TAKE_STEPS(FREE)
    TAKE_STEPS(HELD)
    TAKE_STEPS(WILD)

    if (depth >= margin) {
      float8 peaks = 0;
#pragma unroll
      for (int i = 0; i < patch_side; ++i) {
        *(global float8*)(next + corner + i * grid.pitch) = patch[i];
        peaks = fmax(peaks, fabs(patch[i]));
      }
      if (depth < 2 * margin && is_loud(peaks, rule.quiet))
        atomic_or(&reached, tiles_reached(column, margin, 1) * tiles_reached(row, margin, 3));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < 9 && (atomic_and(&reached, ~(1U << item)) >> item & 1) != 0) {
      wake(grid, across + item % 3 - 1, down + item / 3 - 1, is_awake, awake + count,
           counts + 2 * round + 3);
    }
  }
}
