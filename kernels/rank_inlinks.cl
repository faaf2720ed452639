// The kernels of rank.cl that turn the graph round and sum over it. The sources of vertex v are
// from sources[starts[v]] up to sources[starts[v + 1]].

#include "rank_shared.h"

// A vertex with more sources than this is a hub.
#define MOST_BELOW_HUB 256

kernel void count_edges(LaunchRange range, global const uint* targets, global uint* counts) {
  if (in_range(range)) atomic_inc(counts + targets[item_index(range, 0)]);
}

// Each item takes stretch_length of the `size` counts. It notes their sum, and how many are of
// hubs.
kernel void sum_counts(LaunchRange range, global const uint* counts, ulong size,
                       global uint2* sums) {
  if (!in_range(range)) return;
  const ulong first = item_index(range, 0) * stretch_length;
  uint2 sum = 0;
  for (ulong i = first; i < min(first + stretch_length, size); ++i)
    sum += (uint2)(counts[i], counts[i] > MOST_BELOW_HUB);
  sums[item_index(range, 0)] = sum;
}

// Given those sums for the earlier stretches, turns each count into the end of its list, and lists
// the hubs.
kernel void find_ends(LaunchRange range, global uint* counts, ulong size,
                      global const uint2* earlier, global uint* hubs) {
  if (!in_range(range)) return;
  const ulong first = item_index(range, 0) * stretch_length;
  uint end = earlier[item_index(range, 0)].x;
  uint hub = earlier[item_index(range, 0)].y;
  for (ulong i = first; i < min(first + stretch_length, size); ++i) {
    if (counts[i] > MOST_BELOW_HUB) hubs[hub++] = (uint)i;
    counts[i] = end += counts[i];
  }
}

// The last vertex whose edges start at or before `edge`. Where degrees are even, the guess is
// right.
uint source_of(uint edge, global const ulong* offsets, uint n) {
  const uint guess = (uint)((ulong)edge * n / offsets[n]);
  uint first = offsets[guess] <= edge ? guess : 0;
  uint end = offsets[guess + 1] > edge ? guess + 1 : n;
  while (end - first > 1) {
    const uint middle = first + (end - first) / 2;
    if (offsets[middle] <= edge) {
      first = middle;
    } else {
      end = middle;
    }
  }
  return first;
}

kernel void place_edges(LaunchRange range, global const uint* targets, uint first_edge,
                        global const ulong* offsets, uint n, global uint* ends,
                        global uint* sources) {
  if (!in_range(range)) return;
  const uint i = (uint)item_index(range, 0);
  sources[atomic_dec(ends + targets[i]) - 1] = source_of(first_edge + i, offsets, n);
}

// The lists were filled from their ends, so are nearly in reverse order.
kernel void sort_sources(LaunchRange range, global const uint* starts, global uint* sources) {
  if (!in_range(range)) return;
  global uint* const list = sources + starts[item_index(range, 0)];
  const uint count = starts[item_index(range, 0) + 1] - starts[item_index(range, 0)];
  if (count > MOST_BELOW_HUB) return;
  for (uint i = 0; i < count / 2; ++i) {
    const uint held = list[i];
    list[i] = list[count - 1 - i];
    list[count - 1 - i] = held;
  }
  for (uint i = 1; i < count; ++i) {
    const uint source = list[i];
    uint place = i;
    for (; place > 0 && list[place - 1] > source; --place) list[place] = list[place - 1];
    if (place != i) list[place] = source;
  }
}

kernel void sum_shares(LaunchRange range, global const uint* restrict starts,
                       global const uint* restrict sources, global const float* restrict shares,
                       global float* restrict sums) {
  if (!in_range(range)) return;
  const ulong vertex = item_index(range, 0);
  global const uint* const list = sources + starts[vertex];
  const uint count = starts[vertex + 1] - starts[vertex];
  if (count > MOST_BELOW_HUB) return;
  float sum = 0;
#pragma unroll 4
  for (uint i = 0; i < count; ++i) sum += shares[list[i]];
  sums[vertex] = sum;
}
