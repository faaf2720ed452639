// decompose. Entries are bytes, four to a word. The matrix is held row by row, `pitch` bytes apart,
// and order[i] is the row that the exchanges have put in place i. A panel is panel_width columns,
// of the places from its top down. The host seldom waits to learn where that is, so most launches
// begin somewhat higher.
//
// The panels of a *batch* are subtracted from the rest of the matrix together. Until then they are
// *pending*: `lower` has each row's multipliers for them, and `upper` has their pivot rows, with
// word w of column c at w * pitch + c.

#include "decompose_shared.h"
#include "portable.cl"

#define NO_PIVOT UINT_MAX
// `places` has the place of each column's pivot, and then the next panel's top.
#define NEXT_TOP panel_width
// The vectors of four words in a row of a panel.
#define QUADS (panel_words / 4)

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

uint add_dots(uint4 a, uint4 b, uint sum) {
  return add_dot(a.w, b.w, add_dot(a.z, b.z, add_dot(a.y, b.y, add_dot(a.x, b.x, sum))));
}

uint bytes_modulo_7(uint bytes) {
  const uint folded = (bytes & 0x07070707) + (bytes >> 3 & 0x1f1f1f1f);
  const uint small = (folded & 0x07070707) + (folded >> 3 & 0x07070707);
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
#include "decompose_pivots.cl"
#include "decompose_update.cl"
