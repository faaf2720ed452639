// decompose. Entries are bytes, four to a word. The matrix is held row by row, `pitch` bytes apart,
// and order[i] is the row that the exchanges have put in place i. A panel is WIDTH columns, of the
// places from `top` down.

#include "shared_load.cl"

#define WIDTH 64
#define WORDS (WIDTH / 4)
#define PATCH 8
#define NO_PIVOT UINT_MAX

// Adds the dot product of two words of entries.
uint add_dot(uint a, uint b, uint sum) {
#if PUZZLER_NVIDIA_SM >= 61
  asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  return sum;
#else
  // With one word reversed, the top byte of the product is the sum, and no byte carries.
  return sum + (a * (rotate(b & 0x00ff00ffU, 24U) | rotate(b & 0xff00ff00U, 8U)) >> 24);
#endif
}

// Reduces each byte, which is below 128.
uint bytes_modulo_7(uint bytes) {
  const uint folded = (bytes & 0x07070707) + (bytes >> 3 & 0x0f0f0f0f);
  const uint small = (folded & 0x07070707) + (folded >> 3 & 0x03030303);
  return small - 7 * ((small + 0x01010101) >> 3 & 0x01010101);
}

// Exact below 13,000.
uint modulo_7(uint value) { return value - 7 * (value * 9363 >> 16); }

uint inverse(uint value) { return 0x6325410 >> 4 * value & 7; }

kernel void fill(LaunchRange range, uint seed, global uint* matrix, global uint* order) {
  if (!in_range(range)) return;
  const uint n = (uint)item_count(range, 1);
  const uint row = (uint)item_index(range, 1);
  const uint first = 4 * (uint)item_index(range, 0);
  uint word = 0;
  for (uint i = 0; i < 4; ++i) {
    const uint z = seed + 2246822519U * ((first + i) * n + row);
    if (first + i < n) word |= 2654435761U * rotate(z, 13U) % 7 << 8 * i;
  }
  matrix[row * item_count(range, 0) + first / 4] = word;
  if (first == 0) order[row] = row;
}

#include "decompose_panel.cl"

// Adds four sums to a word of entries. Since 64 is 1 modulo 7, a sum's 6-bit digits can stand for
// it.
uint add_sums(uint entries, const uint* sums) {
  const uint even = sums[0] + (sums[2] << 16);
  const uint odd = sums[1] + (sums[3] << 16);
  const uint bytes = entries + (even & 0x003f003f) + (even >> 6 & 0x003f003f) +
                     ((odd & 0x003f003f) << 8) + (odd << 2 & 0x3f003f00);
  return bytes_modulo_7(bytes);
}

// Each item subtracts the pivot rows from a patch of the rest. Rows that have just become pivots
// may be among them, but are never read again.
kernel void update(LaunchRange range, global uint* restrict matrix, uint pitch, uint n,
                   global const uint* restrict order, uint first_row, uint first_column,
                   global const uint* restrict lower, global const uint* restrict upper) {
  if (!in_range(range)) return;
  const uint column = first_column + (uint)item_index(range, 0) * PATCH;
  const uint top = first_row + (uint)item_index(range, 1) * PATCH;

  uint sums[PATCH][PATCH] = {{0}};
#pragma unroll 4
  for (uint word = 0; word < WORDS; ++word) {
    uint left[PATCH];
    uint above[PATCH];
    vstore8(*(global const uint8*)(lower + (ulong)word * pitch + top), 0, left);
    vstore8(*(global const uint8*)(upper + (ulong)word * pitch + column), 0, above);
#pragma unroll
    for (uint y = 0; y < PATCH; ++y) {
#pragma unroll
      for (uint x = 0; x < PATCH; ++x) sums[y][x] = add_dot(above[x], left[y], sums[y][x]);
    }
  }

  global uint2* places[PATCH];
  uint2 entries[PATCH];
#pragma unroll
  for (uint y = 0; y < PATCH; ++y) {
    places[y] = (global uint2*)(matrix + ((ulong)order[min(top + y, n - 1)] * pitch + column) / 4);
    entries[y] = *places[y];
  }
#pragma unroll
  for (uint y = 0; y < PATCH; ++y) {
    const uint2 changed =
        (uint2)(add_sums(entries[y].x, sums[y]), add_sums(entries[y].y, sums[y] + 4));
    if (top + y < n) *places[y] = changed;
  }
}
