// Adds up F (see puzzles/random_projection/windows.hpp) over the cells that fall in one arc of the
// circle. An arc has about 75 window edges. They cut it into segments, and within a segment F
// depends only on the point's low byte, so two tables in local memory give any value of F:
//
//   segment = (buckets[x >> shift] + x) >> shift       x is measured from the start of the arc
//   F       = table[segment][x & 255]
//
// The columns are sorted round the circle, so those that put a row in the arc are one short run.
// Neighbouring work-items take neighbouring rows, whose runs overlap.

#include "portable.cl"
#include "random_projection_shared.h"
#include "random_projection_sort.cl"

// Added to a segment number that is only a lower bound, since its bucket has several edges.
#define CROWDED 128
// The look-ups that an item has under way at once.
#define TOGETHER 4

// It runs from one edge to a later one, and has `edges` between them.
typedef struct {
  uint start;
  uint width;
  uint first_edge;
  uint edges;
} Arc;

Arc find_arc(Problem problem, global const Mark* edges, uint number, uint edges_each) {
  const uint first = number * edges_each;
  const uint end = min(first + edges_each, edge_total(problem));
  const uint stop = end < edge_total(problem) ? edges[end].point : 0;
  const Arc arc = {edges[first].point, stop - edges[first].point, first + 1, end - first - 1};
  return arc;
}

// The sum, for a point with the low byte x, of the windows that cover the arc's start. The nearest
// edges before the arc say which those are.
uint covering(Problem problem, Arc arc, global const Mark* edges, uint x) {
  uint place = arc.first_edge;
  while (place < edge_total(problem) && edges[place].point == arc.start) ++place;
  uint f = 0;
  for (uint left = edge_total(problem); left > 0; --left) {
    place = (place == 0 ? edge_total(problem) : place) - 1;
    const uint distance = arc.start - edges[place].point;
    if (distance > problem.window_width - 1) break;
    if (edges[place].number < problem.n) f += (distance + x) & 255;
  }
  return f;
}

// Row s is for the points after s edges. The arc's end is followed by a row of zeroes, which lets a
// point outside the arc be clamped to the end instead of tested for.
void fill_table(Problem problem, Arc arc, global const Mark* edges, local ushort* table) {
  FOR_SHARE (x, 256) {
    uint f = covering(problem, arc, edges, x);
    table[x] = f;
#pragma unroll 4
    for (uint e = 0; e < arc.edges; ++e) {
      const Mark edge = edges[arc.first_edge + e];
      const uint value = (x + arc.start - edge.point) & 255;
      if (edge.point != arc.start && edge.number < 2 * problem.n)
        f += edge.number < problem.n ? value : -value;
      table[(e + 1) * table_stride + x] = f;
    }
    table[(arc.edges + 1) * table_stride + x] = 0;
  }
}

// Where segment s ends. The one that begins at the arc's end never does.
uint segment_end(Arc arc, local const uint* ends, uint s) {
  return s <= arc.edges ? ends[s] : UINT_MAX;
}

// A bucket's entry is biased so that adding x carries into the segment number at its one edge.
void fill_buckets(Arc arc, local const uint* ends, uint shift, local uint* buckets) {
  const uint count = (arc.width >> shift) + 1;
  const uint share = (count + get_local_size(0) - 1) / get_local_size(0);
  const uint first = get_local_id(0) * share;
  const uint end = min(count, first + share);
  if (first >= end) return;

  uint segment = 0;
  for (uint stride = CROWDED / 2; stride > 0; stride /= 2) {
    if (segment_end(arc, ends, segment + stride - 1) < first << shift) segment += stride;
  }
  uint edge = segment_end(arc, ends, segment);
  for (uint bucket = first; bucket < end; ++bucket) {
    const uint flat = (segment - bucket) << shift;
    uint entry = flat;
    for (uint inside = 0; edge >> shift == bucket; ++inside) {
      entry = flat + (inside == 0 ? ((bucket + 1) << shift) - edge : (uint)CROWDED << shift);
      edge = segment_end(arc, ends, ++segment);
    }
    buckets[bucket] = entry;
  }
}

uint settle(Arc arc, local const uint* ends, uint segment, uint x) {
  if (segment < CROWDED) return segment;
  segment -= CROWDED;
  while (segment_end(arc, ends, segment) <= x) ++segment;
  return segment;
}

uint sum_run(Arc arc, global const uint* columns, int count, uint origin, uint shift,
             local const uint* ends, local const uint* buckets, local const ushort* table) {
  uint sum = 0;
#pragma unroll 1
  for (; count > 0; count -= TOGETHER, columns += TOGETHER) {
    uint x[TOGETHER];
    uint segments[TOGETHER];
    uint all = 0;
#pragma unroll
    for (int i = 0; i < TOGETHER; ++i) {
      x[i] = i < count ? min(columns[i] - origin, arc.width) : arc.width;
      all |= segments[i] = (buckets[x[i] >> shift] + x[i]) >> shift;
    }
    if (all >= CROWDED) {
#pragma unroll
      for (int i = 0; i < TOGETHER; ++i) segments[i] = settle(arc, ends, segments[i], x[i]);
    }
#pragma unroll
    for (int i = 0; i < TOGETHER; ++i) sum += table[segments[i] * table_stride + (x[i] & 255)];
  }
  return sum;
}

// Dimension 0 has a group for each arc, and dimension 1 for each slice of the rows. `sums` holds
// the rows' low words and then their high words, since OpenCL 1.2 promises only 32-bit atomics.
kernel void project_arc(LaunchRange range, Problem problem, global const Mark* restrict sorted,
                        global const uint* restrict columns, global const uint* restrict index,
                        uint edges_each, uint slice_rows, local uint* ends, local uint* buckets,
                        uint bucket_bits, local ushort* table, global uint* restrict sums) {
  const Arc arc = find_arc(problem, sorted, group_index(range, 0), edges_each);
  const uint shift = max(32 - clz(arc.width), bucket_bits) - bucket_bits;
  FOR_SHARE (e, arc.edges + 1)
    ends[e] = e < arc.edges ? sorted[arc.first_edge + e].point - arc.start : arc.width;
  barrier(CLK_LOCAL_MEM_FENCE);
  fill_table(problem, arc, sorted, table);
  fill_buckets(arc, ends, shift, buckets);
  barrier(CLK_LOCAL_MEM_FENCE);

  global const Mark* const rows = sorted + edge_total(problem) + problem.columns;
  const uint first_row = group_index(range, 1) * slice_rows;
  const uint end_row = min(problem.rows, first_row + slice_rows);
  for (uint row = first_row + get_local_id(0); row < end_row; row += get_local_size(0)) {
    // The column's point that would put this row at the start of the arc.
    const uint origin = arc.start - rows[row].point;
    const uint last_bucket = ((ulong)origin + arc.width) >> problem.column_shift;
    const uint first = index[origin >> problem.column_shift];
    const uint count = min(index[last_bucket + 1] - first, problem.columns);
    const uint sum = sum_run(arc, columns + first, count, origin, shift, ends, buckets, table);
    // A sum that cannot carry need not wait for the old value.
    if (problem.columns <= USHRT_MAX) {
      atomic_add(&sums[row], sum);
    } else if (atomic_add(&sums[row], sum) > UINT_MAX - sum) {
      atomic_inc(&sums[problem.rows + row]);
    }
  }
}

kernel void unsort_totals(LaunchRange range, Problem problem, global const Mark* restrict sorted,
                          global const uint* restrict sums, global ulong* restrict totals) {
  if (!in_range(range)) return;
  const uint row = (uint)item_index(range, 0);
  totals[sorted[edge_total(problem) + problem.columns + row].number] =
      upsample(sums[problem.rows + row], sums[row]);
}
