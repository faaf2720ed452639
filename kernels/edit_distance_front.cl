// The wavefront kernel of edit_distance.cl.

#define UNREACHED (LONG_MIN / 4)
// An item follows a run this far by itself, and then calls on its group.
#define ALONE 16
#define SHARE 16

// How many bytes agree, up to `most`, which is at most 16.
uint short_match(global const uchar* a, global const uchar* b, uint most) {
  uint differing = 1U << most;
#pragma unroll
  for (uint i = 0; i < 16; ++i) {
    if (i < most && a[i] != b[i]) differing |= 1U << i;
  }
  return 31 - clz(differing & (0 - differing));
}

// Takes the front from `cost` to `cost` + `steps`. Diagonal k is at `centre` + k of the two fronts.
// `rows` holds the window twice over, and `long_runs` the places in it of unfinished runs.
kernel void advance_front(LaunchRange range, global const uchar* a, long height,
                          global const uchar* b, long width, long cost, uint steps, uint window,
                          global const long* front, long centre, global long* next,
                          global long* distance, local long* rows, local uint* long_runs) {
  local uint long_run_count;
  local uint agreed;
  const uint item = get_local_id(0);
  const uint items = get_local_size(0);
  const long first = group_index(range, 0) * (window - 2 * steps) - (cost + 2 * steps);
  const uint stretch = items * SHARE;

  for (uint i = item; i < window; i += items) {
    const long k = first + i;
    rows[i] = k >= -cost && k <= cost ? front[centre + k] : k == 0 ? -1 : UNREACHED;
  }
  if (item == 0) long_run_count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  uint runs_done = 0;
  for (uint step = 1; step <= steps; ++step) {
    local const long* const before = rows + (step + 1) % 2 * window;
    local long* const after = rows + step % 2 * window;
    const long reach = cost + step;
    for (uint i = step + item; i < window - step; i += items) {
      const long k = first + i;
      long row = UNREACHED;
      if (k >= -min(reach, height) && k <= min(reach, width)) {
        const long end = min(height, width - k);
        row = min(end, max(before[i - 1], max(before[i], before[i + 1]) + 1));
        if (row < end && a[row] == b[row + k]) {
          const uint length = short_match(a + row, b + row + k, (uint)min(end - row, (long)ALONE));
          row += length;
          if (length == ALONE) long_runs[atomic_inc(&long_run_count) - runs_done] = i;
        }
      }
      after[i] = row;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint runs = long_run_count - runs_done;
    runs_done += runs;

    for (uint run = 0; run < runs;) {
      const uint i = long_runs[run];
      const long row = after[i];
      const long left = min(height, width - (first + i)) - row;
      if (item == 0) agreed = (uint)min(left, (long)stretch);
      barrier(CLK_LOCAL_MEM_FENCE);
      if (item * SHARE < left) {
        const long at = row + item * SHARE;
        const uint length =
            short_match(a + at, b + at + first + i, (uint)min(left - item * SHARE, (long)SHARE));
        if (length < SHARE) atomic_min(&agreed, item * SHARE + length);
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      if (agreed < stretch) ++run;
      if (item == 0) after[i] = row + agreed;
      barrier(CLK_LOCAL_MEM_FENCE);
    }

    const long corner = width - height - first;
    if (item == 0 && corner >= steps && corner < window - steps && after[corner] == height &&
        before[corner] != height) {
      *distance = reach;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  for (uint i = steps + item; i < window - steps; i += items) {
    next[centre + first + i] = rows[steps % 2 * window + i];
  }
}
