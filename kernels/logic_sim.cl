// A matrix is rows of `words` words, a multiple of 4, lowest bit first. Bits past the last column
// are 0.

#include "logic_sim_shared.h"

// Each work-item sums `count` of a network's rows in order, for one of a slot's `across` elements.
#define SUM_ROWS(name, Element)                                               \
  kernel void name(LaunchRange range, uint across, uint first, uint count,    \
                   global const ulong* offsets, global const uint* terms,     \
                   global const Element* from, global Element* to) {          \
    if (!in_range(range)) return;                                             \
    const ulong item = item_index(range, 0);                                  \
    const uint place = item >> 32 == 0 ? (uint)item / across : item / across; \
    const ulong element = item - (ulong)place * across;                       \
    for (ulong row = first + place; row < first + place + count; ++row) {     \
      Element sum = 0;                                                        \
      const ulong end = offsets[row + 1];                                     \
      for (ulong at = offsets[row]; at < end; ++at)                           \
        sum ^= from[(ulong)terms[at] * across + element];                     \
      to[row * across + element] = sum;                                       \
    }                                                                         \
  }

SUM_ROWS(sum_bits, uint)
SUM_ROWS(sum_blocks, uint4)

kernel void set_diagonal(LaunchRange range, uint words, global uint* matrix) {
  if (!in_range(range)) return;
  const ulong row = item_index(range, 0);
  matrix[row * words + row / 32] = 1U << row % 32;
}

kernel void pack(LaunchRange range, global const uint* state, global uint* vector) {
  const ulong i = item_index(range, 0);
  if (in_range(range) && state[i] != 0) atomic_xor(&vector[i / 32], 1U << i % 32);
}

kernel void unpack(LaunchRange range, global const uint* vector, global uint* state) {
  const ulong i = item_index(range, 0);
  if (in_range(range)) state[i] = vector[i / 32] >> i % 32 & 1;
}

// A team of work-items, a power of two, shares each row. `result` must be 0, and `spare` is left
// so.
kernel void multiply(LaunchRange range, uint team, uint words, global const uint4* matrix,
                     global const uint4* vector, global uint* result, global uint* spare) {
  if (!in_range(range)) return;
  const ulong item = item_index(range, 0);
  const ulong row = item >> popcount(team - 1);
  uint4 sum = 0;
  for (uint i = item & (team - 1); i < words / 4; i += team)
    sum ^= matrix[row * (words / 4) + i] & vector[i];
  if (popcount(sum.x ^ sum.y ^ sum.z ^ sum.w) % 2 == 1)
    atomic_xor(&result[row / 32], 1U << row % 32);
  if (item == row / 32 * 32 * team) spare[row / 32] = 0;
}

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
