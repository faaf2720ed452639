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

// Added to a segment number that is only a lower bound, since its bucket has several edges.
#define CROWDED 128

uint edge_count(Arc arc) { return arc.opening + arc.closing; }

// Merges the openings and the closings. An edge is stored as twice its distance into the arc, plus
// one for a closing.
void list_edges(Arc arc, global const uint* windows, uint window_width, local uint* edges) {
  global const uint* opening = windows + arc.already_open;
  FOR_SHARE (e, edge_count(arc)) {
    const bool closes = e >= arc.opening;
    const uint own_place = closes ? e - arc.opening : e;
    const uint edge =
        ((closes ? windows[own_place] + window_width : opening[own_place]) - arc.start) * 2 +
        closes;

    global const uint* others = closes ? opening : windows;
    const uint other_count = closes ? arc.opening : arc.closing;
    const uint to_distance = (closes ? 0 : window_width) - arc.start;
    uint earlier = 0;
    for (uint stride = CROWDED / 2; stride > 0; stride /= 2) {
      const uint more = earlier + stride;
      if (more <= other_count && (others[more - 1] + to_distance) * 2 + !closes < edge)
        earlier = more;
    }
    edges[own_place + earlier] = edge;
  }
}

// Row s is for the points after s edges. The arc's end is followed by a row of zeroes, which lets a
// point outside the arc be clamped to the end instead of tested for.
void fill_table(Arc arc, global const uint* windows, local const uint* edges, local ushort* table) {
  FOR_SHARE (x, 256) {
    uint f = 0;
    for (uint w = 0; w < arc.already_open; ++w) f += (arc.start + x - windows[w]) & 255;
    table[x] = f;
    for (uint e = 0; e < edge_count(arc); ++e) {
      const uint value = (x - (edges[e] >> 1)) & 255;
      f += (edges[e] & 1) != 0 ? -value : value;
      table[(e + 1) * table_stride + x] = f;
    }
    table[(edge_count(arc) + 1) * table_stride + x] = 0;
  }
}

// Where segment s ends. The one that begins at the arc's end never does.
uint segment_end(Arc arc, local const uint* edges, uint s) {
  if (s < edge_count(arc)) return edges[s] >> 1;
  return s == edge_count(arc) ? arc.width : UINT_MAX;
}

// A bucket's entry is biased so that adding x carries into the segment number at its one edge.
void fill_buckets(Arc arc, local const uint* edges, uint shift, local uint* buckets) {
  const uint count = (arc.width >> shift) + 1;
  const uint share = (count + get_local_size(0) - 1) / get_local_size(0);
  const uint first = get_local_id(0) * share;
  const uint end = min(count, first + share);
  if (first >= end) return;

  uint segment = 0;
  for (uint stride = CROWDED / 2; stride > 0; stride /= 2) {
    if (segment_end(arc, edges, segment + stride - 1) < first << shift) segment += stride;
  }
  uint edge = segment_end(arc, edges, segment);
  for (uint bucket = first; bucket < end; ++bucket) {
    const uint flat = (segment - bucket) << shift;
    uint entry = flat;
    for (uint inside = 0; edge >> shift == bucket; ++inside) {
      entry = flat + (inside == 0 ? ((bucket + 1) << shift) - edge : (uint)CROWDED << shift);
      edge = segment_end(arc, edges, ++segment);
    }
    buckets[bucket] = entry;
  }
}

uint settle(Arc arc, local const uint* edges, uint segment, uint x) {
  if (segment < CROWDED) return segment;
  segment -= CROWDED;
  while (segment_end(arc, edges, segment) <= x) ++segment;
  return segment;
}

// Dimension 0 has a group for each arc, and dimension 1 for each slice of the rows. `sums` holds
// the rows' low words and then their high words, since OpenCL 1.2 promises only 32-bit atomics.
kernel void project_arc(LaunchRange range, global const Arc* arcs, global const uint* windows,
                        uint window_width, global const uint4* columns, uint column_count,
                        global const uint* column_index, uint column_shift, global const uint* rows,
                        uint row_count, uint slice_rows, uint row_step, local uint* edges,
                        local uint* buckets, uint bucket_bits, local ushort* table,
                        global uint* sums) {
  const Arc arc = arcs[group_index(range, 0)];
  const uint shift = max(32 - clz(arc.width), bucket_bits) - bucket_bits;

  list_edges(arc, windows + arc.first_window, window_width, edges);
  barrier(CLK_LOCAL_MEM_FENCE);
  fill_table(arc, windows + arc.first_window, edges, table);
  fill_buckets(arc, edges, shift, buckets);
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint first_row = group_index(range, 1) * slice_rows;
  const uint end_row = min(row_count, first_row + slice_rows);
  for (uint row = first_row + get_local_id(0); row < end_row; row += get_local_size(0)) {
    // The column offset that would put this row at the start of the arc.
    const uint origin = arc.start - row_step * rows[row];
    const uint first = column_index[origin >> column_shift] & ~3U;
    const uint last_bucket = ((ulong)origin + arc.width - 1) >> column_shift;
    const uint end = min(column_index[last_bucket + 1], first + column_count);

    uint sum = 0;
    for (uint c = first; c < end; c += 4) {
      // Oclgrind gets min(vector, scalar) wrong.
      uint4 x = min(columns[c / 4] - origin, (uint4)(arc.width));
      if (c + 1 >= end) x.y = arc.width;
      if (c + 2 >= end) x.z = arc.width;
      if (c + 3 >= end) x.w = arc.width;
      const uint4 b = x >> shift;
      uint4 s = ((uint4)(buckets[b.x], buckets[b.y], buckets[b.z], buckets[b.w]) + x) >> shift;
      if ((s.x | s.y | s.z | s.w) >= CROWDED) {
        s.x = settle(arc, edges, s.x, x.x);
        s.y = settle(arc, edges, s.y, x.y);
        s.z = settle(arc, edges, s.z, x.z);
        s.w = settle(arc, edges, s.w, x.w);
      }
      const uint4 place = s * table_stride + (x & 255);
      sum += table[place.x] + table[place.y] + table[place.z] + table[place.w];
    }
    if (atomic_add(&sums[row], sum) > UINT_MAX - sum) atomic_inc(&sums[row_count + row]);
  }
}
