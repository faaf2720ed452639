// One work-group for each row. Its items share out the set columns, and each adds up its columns'
// entries in all n matrices.
kernel void project_row(LaunchRange range, uint n, global const uint* keys,
                        global const uint* columns, uint column_count, local ulong* partial,
                        global ulong* totals) {
  const uint row = group_index(range, 0);
  const uint lane = get_local_id(0);
  const uint last_nonzero = min((ulong)UINT_MAX, ((1UL << 28) + n - 1) / n * 256 - 1);

  ulong total = 0;
  for (uint c = lane; c < column_count; c += get_local_size(0)) {
    const uint offset = 1664525U * 19937U * (row * n + columns[c]) + 1013904223U;
    uint cell = 0;
    for (uint k = 0; k < n; ++k) {
      const uint r = 1664525U * keys[k] + offset;
      if (r <= last_nonzero) cell += r & 255;
    }
    total += cell;
  }

  partial[lane] = total;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane == 0) {
    for (uint other = 1; other < get_local_size(0); ++other) total += partial[other];
    totals[row] = total;
  }
}
