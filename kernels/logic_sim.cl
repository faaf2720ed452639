// A matrix is rows of `words` words, a multiple of 4, lowest bit first. Bits past the last column
// are 0.

#include "logic_sim_shared.h"
#include "portable.cl"

// A GPU waits for this many loads at once.
#define TOGETHER (IS_CPU ? 1 : 8)

// Each work-item sums `count` of a network's rows in order, for one of a slot's `across` elements.
#define SUM_ROWS(name, Element)                                                                    \
  kernel void name(LaunchRange range, uint across, uint first, uint count,                         \
                   global const ulong* offsets, global const uint* terms,                          \
                   global const Element* from, global Element* to) {                               \
    if (!in_range(range)) return;                                                                  \
    const ulong item = item_index(range, 0);                                                       \
    const uint place = item >> 32 == 0 ? (uint)item / across : item / across;                      \
    const ulong element = item - (ulong)place * across;                                            \
    for (ulong row = first + place; row < first + place + count; ++row) {                          \
      Element sum = 0;                                                                             \
      const ulong end = offsets[row + 1];                                                          \
      for (ulong at = offsets[row]; at < end; at += TOGETHER) {                                    \
        Element values[TOGETHER];                                                                  \
        UNROLL_ON_GPU                                                                              \
        for (uint i = 0; i < TOGETHER; ++i)                                                        \
          values[i] =                                                                              \
              i == 0 || at + i < end ? from[(ulong)terms[at + i] * across + element] : (Element)0; \
        UNROLL_ON_GPU                                                                              \
        for (uint i = 0; i < TOGETHER; ++i) sum ^= values[i];                                      \
      }                                                                                            \
      to[row * across + element] = sum;                                                            \
    }                                                                                              \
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

#include "logic_sim_square.cl"
