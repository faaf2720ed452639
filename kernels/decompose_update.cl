// The product of decompose.cl, which subtracts the pending panels' pivot rows from the rest. Some
// rows above the next top may be among them, but are never read again.

// Adds four sums to a word of entries. Since 64 is 1 modulo 7, a sum's low six bits can be added to
// the rest.
uint add_sums(uint entries, const uint* sums) {
  const uint even = sums[0] + (sums[2] << 16);
  const uint odd = sums[1] + (sums[3] << 16);
  const uint bytes = entries + (even & 0x003f003f) + (even >> 6 & 0x00ff00ff) +
                     ((odd & 0x003f003f) << 8) + (odd << 2 & 0xff00ff00);
  return bytes_modulo_7(bytes);
}

// Each item takes a patch.
kernel void update(LaunchRange range, global uint* restrict matrix, uint pitch, uint n,
                   global const uint* restrict order, uint first_row, uint first_column,
                   uint pending, global const uint* restrict places,
                   global const uint* restrict lower, global const uint* restrict upper) {
  const uint column = first_column + (uint)item_index(range, 0) * patch_side;
  const uint top = first_row + (uint)item_index(range, 1) * patch_side;
  if (!in_range(range) || top + patch_side <= places[NEXT_TOP]) return;

  uint rows[patch_side];
#pragma unroll
  for (uint y = 0; y < patch_side; ++y) rows[y] = order[min(top + y, n - 1)];
  uint sums[patch_side][patch_side] = {{0}};
#pragma unroll 4
  for (uint word = 0; word < pending * panel_words; ++word) {
    uint above[patch_side];
    vstore8(*(global const uint8*)(upper + (ulong)word * pitch + column), 0, above);
#pragma unroll
    for (uint y = 0; y < patch_side; ++y) {
      const uint left = lower[rows[y] * (batch_panels * panel_words) + word];
#pragma unroll
      for (uint x = 0; x < patch_side; ++x) sums[y][x] = add_dot(above[x], left, sums[y][x]);
    }
  }

  global uint2* targets[patch_side];
  uint2 entries[patch_side];
#pragma unroll
  for (uint y = 0; y < patch_side; ++y) {
    targets[y] = (global uint2*)(matrix + ((ulong)rows[y] * pitch + column) / 4);
    entries[y] = *targets[y];
  }
#pragma unroll
  for (uint y = 0; y < patch_side; ++y) {
    const uint2 changed =
        (uint2)(add_sums(entries[y].x, sums[y]), add_sums(entries[y].y, sums[y] + 4));
    if (top + y < n) *targets[y] = changed;
  }
}

#if PUZZLER_NVIDIA_SM >= 80
// A warp multiplies 16 x 32 bytes by 32 x 8 on the tensor cores. Lane 4 g + t gives two words each
// of rows g and g + 8 and of column g, and gets those rows' sums in columns 2 t and 2 t + 1.
void add_block(uint* upper_sums, uint* lower_sums, uint4 left, uint2 above) {
  asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32"
      " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+r"(upper_sums[0]), "+r"(upper_sums[patch_side]), "+r"(lower_sums[0]),
        "+r"(lower_sums[patch_side])
      : "r"(left.x), "r"(left.y), "r"(left.z), "r"(left.w), "r"(above.x), "r"(above.y));
}

// The same as `update`, with a warp for each panel_width x panel_width entries. Rows, columns and
// words are dealt to the blocks so that each lane loads and stores whole vectors.
kernel void update_by_warps(LaunchRange range, global uint* restrict matrix, uint pitch, uint n,
                            global const uint* restrict order, uint first_row, uint first_column,
                            uint pending, global const uint* restrict places,
                            global const uint4* restrict lower, global const uint* restrict upper) {
  const uint g = get_local_id(0) % 32 / 4;
  const uint t = get_local_id(0) % 4;
  const uint column = first_column + (uint)item_index(range, 0) / 32 * panel_width;
  const uint top = first_row + (uint)item_index(range, 1) * panel_width;
  if (!in_range(range) || top + panel_width <= places[NEXT_TOP]) return;

  global uint4* const corner = (global uint4*)matrix + column / 16 + t;
  uint rows[patch_side];
  uint4 entries[patch_side];
#pragma unroll
  for (uint y = 0; y < patch_side; ++y) {
    rows[y] = order[top + 8 * y + g];
    entries[y] = corner[(ulong)rows[y] * (pitch / 16)];
  }

  uint sums[patch_side][2 * patch_side] = {{0}};
  for (uint quad = t; quad - t < pending * QUADS; quad += QUADS) {
    uint above[4][patch_side];
#pragma unroll
    for (uint i = 0; i < 4; ++i) {
      const ulong word = (ulong)(4 * quad + i) * pitch + column + patch_side * g;
      vstore8(*(global const uint8*)(upper + word), 0, above[i]);
    }
#pragma unroll
    for (uint y = 0; y < patch_side; y += 2) {
      const uint4 a = lower[rows[y] * (batch_panels * QUADS) + quad];
      const uint4 b = lower[rows[y + 1] * (batch_panels * QUADS) + quad];
#pragma unroll
      for (uint k = 0; k < 2 * patch_side; ++k) {
        const uint x = k % patch_side;
        const uint i = k / patch_side * 2;
        add_block(sums[y] + x, sums[y + 1] + x,
                  i == 0 ? (uint4)(a.x, b.x, a.y, b.y) : (uint4)(a.z, b.z, a.w, b.w),
                  (uint2)(above[i][x], above[i + 1][x]));
      }
    }
  }

#pragma unroll
  for (uint y = 0; y < patch_side; ++y) {
    const uint4 old = entries[y];
    const uint4 changed = (uint4)(add_sums(old.x, sums[y]), add_sums(old.y, sums[y] + 4),
                                  add_sums(old.z, sums[y] + 8), add_sums(old.w, sums[y] + 12));
    if (top + 8 * y + g < n) corner[(ulong)rows[y] * (pitch / 16)] = changed;
  }
}
#endif
