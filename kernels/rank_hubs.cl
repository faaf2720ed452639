// The kernels of rank.cl for hubs, whose lists of sources are too long for one work-item.

#include "rank_shared.h"

// One pass of a merge sort, from runs of `run` to runs of twice that. Each item finds the place of
// one source by searching the neighbouring run. The passes go to `spare` and back in turn.
kernel void merge_runs(LaunchRange range, global const Chunk* restrict chunks, ulong run,
                       uint goes_back, global uint* restrict sources, global uint* restrict spare) {
  if (!in_range(range)) return;
  const ulong item = item_index(range, 0);
  const Chunk chunk = chunks[item / chunk_length];
  const uint i = chunk.offset + item % chunk_length;
  if (i >= chunk.list_length) return;
  global uint* const from = goes_back ? spare + (item - i) : sources + chunk.list_start;
  global uint* const to = goes_back ? sources + chunk.list_start : spare + (item - i);

  const uint source = from[i];
  const uint limit = source + ((i & run) != 0);  // Of two equal sources, the first stays first.
  const uint other = (uint)min((i & -run) ^ run, (ulong)chunk.list_length);
  uint first = other;
  for (uint end = (uint)min(other + run, (ulong)chunk.list_length); first < end;) {
    const uint middle = first + (end - first) / 2;
    if (from[middle] < limit) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  to[(i & ~run) + (first - other)] = source;
}

// A hub's shares must be added in order, and yet a group can share that work. While a float stays
// between two powers of two, each addition raises its bits by an amount that depends only on the
// share and, in a tie, on whether the bits are odd. So an item can find what a piece of the list
// adds to any even sum in that range, and to any odd one.

#define EXPONENT 0x7f800000U
// A GPU waits for this many loads at once.
#define TOGETHER (IS_CPU ? 1 : 16)

uint add_piece(uint bits, local const float* piece) {
  float sum = as_float(bits);
#pragma unroll 16
  for (uint i = 0; i < piece_length; ++i) sum += piece[i];
  return as_uint(sum);
}

// It has a group for each hub. `batch` has room for `pieces`, which start in different banks.
kernel void sum_hubs(LaunchRange range, global const uint* hubs, global const uint* starts,
                     global const uint* restrict sources, global const float* restrict shares,
                     global float* restrict sums, uint pieces, local float* batch,
                     local uint* gains) {
  const uint hub = hubs[group_index(range, 0)];
  const ulong end = starts[hub + 1];
  uint sum = 0;
  uint done = 0;
  uint held = 0;
  for (ulong next = starts[hub]; done < held || next < end;) {
    const bool refills = done == held;
    if (refills) {
      held = (uint)min((end - next + piece_length - 1) / piece_length, (ulong)pieces);
      done = 0;
    }
    for (uint first = get_local_id(0); refills && first < held * piece_length;
         first += TOGETHER * get_local_size(0)) {
      float found[TOGETHER];
      UNROLL_ON_GPU
      for (uint k = 0; k < TOGETHER; ++k)
        found[k] = shares[sources[min(next + first + k * get_local_size(0), end - 1)]];
      UNROLL_ON_GPU
      for (uint k = 0, i = first; k < TOGETHER; ++k, i += get_local_size(0)) {
        if (i < held * piece_length) batch[i + i / piece_length] = next + i < end ? found[k] : 0;
      }
    }
    next += refills ? held * piece_length : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint exponent = sum & EXPONENT;
    FOR_SHARE (i, 2 * (held - done)) {
      const uint start = exponent + i % 2;
      gains[2 * done + i] = add_piece(start, batch + (done + i / 2) * (piece_length + 1)) - start;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    bool stays = true;
#pragma unroll 8
    for (uint piece = done; piece < held; ++piece) {
      const uint2 gain = vload2(piece, gains);
      const uint after = sum + (sum % 2 == 0 ? gain.x : gain.y);
      stays &= (after & EXPONENT) == exponent;
      sum = stays ? after : sum;
      done += stays;
    }
    // This piece passes a power of two, so the later ones' gains must be found again.
    if (done < held) sum = add_piece(sum, batch + done++ * (piece_length + 1));
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (get_local_id(0) == 0) sums[hub] = as_float(sum);
}
