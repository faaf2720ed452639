// The kernels of logic_sim.cl that square a matrix.

// Each work-item has rows_per_item rows of 128 columns, and `words_each` words' worth of their
// sums.
kernel void square(LaunchRange range, uint size, uint words, uint words_each,
                   global const uint* matrix, global uint* result) {
  if (!in_range(range)) return;
  const uint across = words / 4;
  const uint first_row = item_index(range, 0) / across * rows_per_item;
  const uint block = item_index(range, 0) % across;
  const uint first_word = item_index(range, 1) * words_each;
  global const uint4* const blocks = (global const uint4*)matrix + block;

  uint4 sums[rows_per_item];
  for (uint r = 0; r < rows_per_item; ++r) sums[r] = 0;
  for (uint word = first_word; word < min(first_word + words_each, (size + 31) / 32); ++word) {
    uint choices[rows_per_item];
    for (uint r = 0; r < rows_per_item; ++r)
      choices[r] = matrix[(ulong)min(first_row + r, size - 1) * words + word];
#pragma unroll 8
    for (uint bit = 0; bit < 32; ++bit) {
      const uint4 term = blocks[(ulong)min(32 * word + bit, size - 1) * across];
      for (uint r = 0; r < rows_per_item; ++r)
        sums[r] ^= term & (uint4)(0 - (choices[r] >> bit & 1));
    }
  }
  for (uint r = 0; r < rows_per_item; ++r) {
    if (first_row + r >= size) break;
    global uint* const to = result + (ulong)(first_row + r) * words + 4 * block;
    atomic_xor(to, sums[r].x);
    atomic_xor(to + 1, sums[r].y);
    atomic_xor(to + 2, sums[r].z);
    atomic_xor(to + 3, sums[r].w);
  }
}

#if PUZZLER_NVIDIA_SM >= 80
// Each work-item turns over a block of 32 x 32 bits, by exchanging ever smaller quarters.
kernel void transpose(LaunchRange range, uint size, global const uint* restrict matrix,
                      global uint* restrict result) {
  if (!in_range(range)) return;
  const ulong words = item_count(range, 0);
  const ulong across = item_index(range, 0);
  const ulong down = item_index(range, 1);
  uint block[32];
#pragma unroll
  for (uint i = 0; i < 32; ++i)
    block[i] = 32 * down + i < size ? matrix[(32 * down + i) * words + across] : 0;
#pragma unroll
  for (uint round = 0; round < 5; ++round) {
    const uint side = 16 >> round;
#pragma unroll
    for (uint i = 0; i < 32; ++i) {
      if ((i & side) != 0) continue;
      const uint differ = (block[i] >> side ^ block[i + side]) & UINT_MAX / ((1U << side) + 1);
      block[i] ^= differ << side;
      block[i + side] ^= differ;
    }
  }
#pragma unroll
  for (uint i = 0; i < 32; ++i) result[(32 * across + i) * words + down] = block[i];
}

// A warp multiplies 16 x 256 bits by 256 x 8 on the tensor cores. Lane 4 g + t gives two words each
// of rows g and g + 8 and of column g, and gets those rows' sums in columns 2 t and 2 t + 1.
void add_block(uint* upper_sums, uint* lower_sums, uint2 upper, uint2 lower, uint2 column) {
  asm("mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc"
      " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+r"(upper_sums[0]), "+r"(upper_sums[1]), "+r"(lower_sums[0]), "+r"(lower_sums[1])
      : "r"(upper.x), "r"(lower.x), "r"(upper.y), "r"(lower.y), "r"(column.x), "r"(column.y));
}

#define LANE_ROWS (warp_side / 8)

// The same as `square`, with a warp for each warp_side x warp_side bits. The columns are dealt to
// the blocks so that a lane ends with sixteen neighbouring ones. `quads` is a multiple of 4.
kernel void square_by_warps(LaunchRange range, uint size, uint quads,
                            global const uint4* restrict matrix,
                            global const uint4* restrict transposed, global uint* restrict result) {
  if (!in_range(range)) return;
  const uint g = get_local_id(0) % 32 / 4;
  const uint t = get_local_id(0) % 4;
  const uint left = (uint)item_index(range, 0) / 32 * warp_side;
  const uint top = (uint)item_index(range, 1) * warp_side;
  global const uint4* const first_column = transposed + (ulong)(left + g / 2 * 16 + g % 2) * quads;

  uint sums[LANE_ROWS][16] = {{0}};
  for (uint quad = t; quad - t < quads; quad += 4) {
    uint4 rows[LANE_ROWS];
#pragma unroll
    for (uint y = 0; y < LANE_ROWS; ++y)
      rows[y] = matrix[(ulong)min(top + 8 * y + g, size - 1) * quads + quad];
#pragma unroll
    for (uint x = 0; x < 16; x += 2) {
      const uint4 column = first_column[x * quads + quad];
#pragma unroll
      for (uint y = 0; y < LANE_ROWS; y += 2)
        add_block(sums[y] + x, sums[y + 1] + x, rows[y].lo, rows[y + 1].lo, column.lo);
#pragma unroll
      for (uint y = 0; y < LANE_ROWS; y += 2)
        add_block(sums[y] + x, sums[y + 1] + x, rows[y].hi, rows[y + 1].hi, column.hi);
    }
  }

#pragma unroll
  for (uint y = 0; y < LANE_ROWS; ++y) {
    uint bits = 0;
#pragma unroll
    for (uint x = 0; x < 16; ++x) bits |= sums[y][x] % 2 << x;
    const ulong row = top + 8 * y + g;
    if (row < size) ((global ushort*)result)[row * 8 * quads + left / 16 + t] = bits;
  }
}
#endif
