// The kernels of random_projection.cl that put things in their order round the circle.

typedef struct {
  uint point;
  uint number;
} Mark;

// Edge i opens the window of matrix i, and edge n + i closes it. The rest do nothing but keep every
// arc shorter than half the circle.
uint edge_point(Problem problem, global const uint* starts, uint i) {
  if (i >= 2 * problem.n) return (i - 2 * problem.n) * (UINT_MAX / idle_edges + 1);
  return i < problem.n ? starts[i] : starts[i - problem.n] + problem.window_width;
}

uint edge_total(Problem problem) { return 2 * problem.n + idle_edges; }

enum { EDGES, COLUMNS, ROWS };

uint point_in(uint list, Problem problem, global const uint* given, uint i) {
  if (list == EDGES) return edge_point(problem, given, i);
  return list == COLUMNS ? given[problem.n + i] : problem.row_step * (problem.first_row + i);
}

// Dimension 1 has the three lists, which follow each other in `sorted`. Each group looks through a
// whole list for the points in its own stretch of the circle. Those take n^2 steps in all, but a
// few hundred times fewer than the look-ups, and they need only one launch.
kernel void sort_points(LaunchRange range, Problem problem, global const uint* restrict given,
                        global Mark* restrict unsorted, global Mark* restrict sorted) {
  local uint first;
  local uint end;
  const uint list = (uint)group_index(range, 1);
  const uint counts[] = {edge_total(problem), problem.columns, problem.rows};
  const uint count = counts[list];
  const uint least = (uint)((group_index(range, 0) << 32) / group_count(range, 0));
  const uint most = (uint)(((group_index(range, 0) + 1) << 32) / group_count(range, 0) - 1);
  if (get_local_id(0) == 0)
    first = end = (list > EDGES ? counts[EDGES] : 0) + (list > COLUMNS ? counts[COLUMNS] : 0);
  barrier(CLK_LOCAL_MEM_FENCE);

  uint earlier = 0;
#pragma unroll 8
  FOR_SHARE (i, count) earlier += point_in(list, problem, given, i) < least;
  atomic_add(&first, earlier);
  atomic_add(&end, earlier);
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 8
  FOR_SHARE (i, count) {
    const Mark mark = {point_in(list, problem, given, i), i};
    if (mark.point - least <= most - least) unsorted[atomic_inc(&end)] = mark;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  const uint from = first;
  const uint to = end;
  FOR_SHARE (i, to - from) {
    const Mark mark = unsorted[from + i];
    uint place = from;
#pragma unroll 8
    for (uint other = from; other < to; ++other)
      place += (ulong)unsorted[other].point + (other >= from + i) <= mark.point;
    sorted[place] = mark;
  }
}

// Writes the columns' points out twice, so that a run of them may wrap. Entry b of `index` is the
// place of the first from b << column_shift on, also for two laps.
kernel void index_columns(LaunchRange range, Problem problem, global const Mark* restrict sorted,
                          global uint* restrict columns, global uint* restrict index,
                          global uint* restrict sums) {
  if (!in_range(range)) return;
  global const Mark* const marks = sorted + edge_total(problem);
  const uint i = (uint)item_index(range, 0);
  const uint buckets = (uint)item_count(range, 0);
  uint earlier = 0;
  for (uint stride = buckets / 2; stride > 0; stride /= 2) {
    const uint more = earlier + stride;
    if (more <= problem.columns && marks[more - 1].point >> problem.column_shift < i)
      earlier = more;
  }
  index[i] = earlier;
  index[buckets + i] = problem.columns + earlier;
  if (i < problem.columns) columns[i] = columns[problem.columns + i] = marks[i].point;
  if (i < problem.rows) sums[i] = sums[problem.rows + i] = 0;
}
