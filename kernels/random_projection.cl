// Adds up F (see puzzles/random_projection/windows.hpp) over the cells that fall in one arc of the
// circle. An arc has about 75 window edges. They cut it into segments, and within a segment F
// depends only on the point's low byte, so two tables in local memory give any value of F:
//
//   segment = (buckets[x >> shift] + x) >> shift       x is measured from the start of the arc
//   F       = table[segment][x & 255]
//
// The columns are sorted round the circle, so those that put a row in the arc are one short run.
// Neighbouring work-items take neighbouring rows, whose runs overlap.

typedef struct {
  uint start;
  uint width;
  uint first_edge;
  uint edge_count;
  uint first_open;
  uint open_count;
} Arc;

// Added to a segment number that is only a lower bound, since its bucket has several edges.
#define CROWDED 128

// Row s is for the points after s edges. The arc's end counts as one more edge, followed by a row
// of zeroes, which lets a point outside the arc be clamped to the end instead of tested for.
void fill_table(Arc arc, global const uint* edges, global const uchar* low_bytes,
                local ushort* table) {
  for (uint x = get_local_id(0); x < 256; x += get_local_size(0)) {
    uint f = 0;
    for (uint w = 0; w < arc.open_count; ++w) {
      f += (arc.start + x - low_bytes[arc.first_open + w]) & 255;
    }
    table[x] = f;
    for (uint e = 0; e < arc.edge_count; ++e) {
      const uint edge = edges[arc.first_edge + e];
      const uint value = (x - (edge >> 1)) & 255;
      f += (edge & 1) != 0 ? -value : value;
      table[(e + 1) * 256 + x] = f;
    }
    table[(arc.edge_count + 1) * 256 + x] = 0;
  }
}

// A bucket's entry is biased so that adding x carries into the segment number at its one edge.
void fill_buckets(Arc arc, local const uint* bounds, uint shift, local uint* buckets) {
  const uint count = (arc.width >> shift) + 1;
  const uint share = (count + get_local_size(0) - 1) / get_local_size(0);
  const uint first = get_local_id(0) * share;
  const uint end = min(count, first + share);
  if (first >= end) return;

  uint segment = 0;
  for (uint stride = CROWDED / 2; stride > 0; stride /= 2) {
    if (bounds[min(segment + stride - 1, arc.edge_count)] < first << shift) segment += stride;
  }
  for (uint bucket = first; bucket < end; ++bucket) {
    uint next = segment;
    while (next <= arc.edge_count && bounds[next] >> shift == bucket) ++next;
    uint entry = (segment - bucket) << shift;
    if (next == segment + 1) entry += ((bucket + 1) << shift) - bounds[segment];
    if (next > segment + 1) entry += (uint)CROWDED << shift;
    buckets[bucket] = entry;
    segment = next;
  }
}

uint settle(uint segment, uint x, local const uint* bounds, uint edge_count) {
  if (segment < CROWDED) return segment;
  segment -= CROWDED;
  while (segment <= edge_count && bounds[segment] <= x) ++segment;
  return segment;
}

// Dimension 0 has a group for each arc, and dimension 1 for each slice of the rows. `sums` holds
// the rows' low words and then their high words, since OpenCL 1.2 promises only 32-bit atomics.
kernel void project_arc(LaunchRange range, global const Arc* arcs, global const uint* edges,
                        global const uchar* low_bytes, global const uint4* columns,
                        uint column_count, global const uint* column_index, uint column_shift,
                        global const uint* rows, uint row_count, uint slice_rows, uint row_step,
                        local uint* bounds, local uint* buckets, uint bucket_bits,
                        local ushort* table, global uint* sums) {
  const Arc arc = arcs[group_index(range, 0)];
  const uint shift = max(32 - clz(arc.width), bucket_bits) - bucket_bits;

  for (uint e = get_local_id(0); e <= arc.edge_count; e += get_local_size(0)) {
    bounds[e] = e < arc.edge_count ? edges[arc.first_edge + e] >> 1 : arc.width;
  }
  fill_table(arc, edges, low_bytes, table);
  barrier(CLK_LOCAL_MEM_FENCE);
  fill_buckets(arc, bounds, shift, buckets);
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
        s.x = settle(s.x, x.x, bounds, arc.edge_count);
        s.y = settle(s.y, x.y, bounds, arc.edge_count);
        s.z = settle(s.z, x.z, bounds, arc.edge_count);
        s.w = settle(s.w, x.w, bounds, arc.edge_count);
      }
      const uint4 place = s * 256 + (x & 255);
      sum += table[place.x] + table[place.y] + table[place.z] + table[place.w];
    }
    if (atomic_add(&sums[row], sum) > UINT_MAX - sum) atomic_inc(&sums[row_count + row]);
  }
}
