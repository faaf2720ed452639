// rank. Every operation rounds as the definition's does; only the two sums in double precision are
// in another order.
#pragma OPENCL FP_CONTRACT OFF

#include "portable.cl"
#include "rank_hubs.cl"
#include "rank_inlinks.cl"

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// Division in single precision need not be correctly rounded.
float share_of(float score, global const ulong* offsets, ulong vertex) {
  return (float)(score / (double)max((uint)(offsets[vertex + 1] - offsets[vertex]), 1U));
}

kernel void start_scores(LaunchRange range, global const ulong* offsets, global float* scores,
                         global float* shares) {
  if (!in_range(range)) return;
  const ulong vertex = item_index(range, 0);
  scores[vertex] = vertex == 0 ? 1 : 0;
  shares[vertex] = share_of(scores[vertex], offsets, vertex);
}

// Gives every item the sum of the group's values.
double group_sum(double value, local double* space) {
  const uint item = get_local_id(0);
  const uint items = get_local_size(0);
  space[item] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item < 16) {
    for (uint i = item + 16; i < items; i += 16) space[item] += space[i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  double sum = 0;
  for (uint i = 0; i < min(items, 16U); ++i) sum += space[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  return sum;
}

// Each group takes one stretch of the vertices.
ulong stretch_start(LaunchRange range, ulong n, uint groups_later) {
  return n * (group_index(range, 0) + groups_later) / group_count(range, 0);
}

float damped_score(float score, float sum) { return (float)(0.3 * score + 0.7 * sum); }

// Returns the square of the change.
double set_score(ulong vertex, float damped, double total, global const ulong* offsets,
                 global float* scores, global float* shares) {
  const float score = (float)(damped / total);
  const double change = score - scores[vertex];
  scores[vertex] = score;
  shares[vertex] = share_of(score, offsets, vertex);
  return change * change;
}

kernel void damp(LaunchRange range, ulong n, global const float* restrict scores,
                 global float* restrict sums, global double* totals, local double* space) {
  const ulong end = stretch_start(range, n, 1);
  double total = 0;
  for (ulong i = stretch_start(range, n, 0) + get_local_id(0); i < end; i += get_local_size(0)) {
    const float damped = damped_score(scores[i], sums[i]);
    sums[i] = damped;
    total += damped;
  }
  total = group_sum(total, space);
  if (get_local_id(0) == 0) totals[group_index(range, 0)] = total;
}

kernel void normalise(LaunchRange range, ulong n, global const float* restrict damped,
                      global const double* totals, global const ulong* restrict offsets,
                      global float* restrict scores, global float* restrict shares,
                      global double* squares, local double* space) {
  double total = 0;
  FOR_SHARE (i, group_count(range, 0)) total += totals[i];
  total = group_sum(total, space);

  const ulong end = stretch_start(range, n, 1);
  double moved = 0;
  for (ulong i = stretch_start(range, n, 0) + get_local_id(0); i < end; i += get_local_size(0)) {
    moved += set_score(i, damped[i], total, offsets, scores, shares);
  }
  moved = group_sum(moved, space);
  if (get_local_id(0) == 0) squares[group_index(range, 0)] = moved;
}

// One group takes up to `steps` whole steps of a small graph, and gives the last one's length.
kernel void step_small(global const uint* starts, global const uint* sources, uint n, uint steps,
                       float epsilon, global const ulong* offsets, global float* scores,
                       global float* shares, global float* damped, global float* length,
                       local double* space) {
  float moved = INFINITY;
  for (uint step = 0; step < steps && moved > epsilon; ++step) {
    double total = 0;
    FOR_SHARE (i, n) {
      float sum = 0;
      for (uint edge = starts[i]; edge < starts[i + 1]; ++edge) sum += shares[sources[edge]];
      total += damped[i] = damped_score(scores[i], sum);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    total = group_sum(total, space);
    double squares = 0;
    FOR_SHARE (i, n) squares += set_score(i, damped[i], total, offsets, scores, shares);
    barrier(CLK_GLOBAL_MEM_FENCE);
    moved = (float)sqrt(group_sum(squares, space));
  }
  if (get_local_id(0) == 0) *length = moved;
}

#endif
