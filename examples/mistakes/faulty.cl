// Kernels with one fault each.

// What one column adds to one row, over all the matrices.
ulong cell(uint n, global const uint* keys, uint row, uint column) {
  ulong sum = 0;
  for (uint k = 0; k < n; ++k) {
    const uint r = 1664525U * (keys[k] + 19937U * (row * n + column)) + 1013904223U;
    if ((ulong)(r / 256) * n < (1U << 28)) sum += r % 256;
  }
  return sum;
}

ulong row_total(uint n, global const uchar* vector, global const uint* keys, uint row) {
  ulong total = 0;
  for (uint j = 0; j < n; ++j) total += cell(n, keys, row, j) * vector[j];
  return total;
}

// The host rounds its range up.
kernel void write_past_end(uint n, global const uchar* vector, global const uint* keys,
                           global ulong* totals) {
  const uint row = get_global_id(0);
  if (row > n) return;  // MISTAKE: lets row n through.
  totals[row] = row_total(n, vector, keys, row);
}

kernel void read_past_end(uint n, global const uchar* vector, global const uint* keys,
                          global ulong* totals) {
  const uint row = get_global_id(0);
  totals[row] = 0;
  for (uint j = 0; j <= n; ++j) {  // MISTAKE: one column too many.
    totals[row] += cell(n, keys, row, j) * vector[j];
  }
}

kernel void far_overrun(uint n, global const uchar* vector, global const uint* keys,
                        global ulong* totals) {
  const uint row = get_global_id(0);
  totals[upsample(row, 0U) << 12] = row_total(n, vector, keys, row);  // MISTAKE: a wild index.
}

kernel void write_read_only(uint n, global uchar* vector, global const uint* keys,
                            global ulong* totals) {
  const uint row = get_global_id(0);
  totals[row] = row_total(n, vector, keys, row);
  if (row == n - 1) vector[row] = 2;  // MISTAKE: marks its input as used.
}

kernel void uninitialised(uint n, global const uchar* vector, global const uint* keys,
                          global ulong* totals) {
  const uint row = get_global_id(0);
  totals[row] += row_total(n, vector, keys, row);  // MISTAKE: the buffer was never zeroed.
}

kernel void race(uint n, global const uchar* vector, global const uint* keys,
                 global ulong* totals) {
  const uint row = get_global_id(0);
  const uint j = get_global_id(1);
  totals[row] += cell(n, keys, row, j) * vector[j];  // MISTAKE: n items share this total.
}

kernel void endless(uint n, global const uchar* vector, global const uint* keys,
                    global ulong* totals) {
  const uint row = get_global_id(0);
  totals[row] = 0;
  for (uint j = 0; j < n;) {
    totals[row] += cell(n, keys, row, j) * vector[j];
    if (vector[j] == 0) continue;  // MISTAKE: skips the step as well.
    ++j;
  }
}

kernel void wraps_at_257(LaunchRange range, uint n, global const uchar* vector,
                         global const uint* keys, global ulong* totals) {
  if (!in_range(range)) return;
  const uchar row = item_index(range, 0);  // MISTAKE: too narrow for row 256.
  totals[row] = row_total(n, vector, keys, row);
}

kernel void early_return(LaunchRange range, uint n, global const uchar* vector,
                         global const uint* keys, global ulong* totals) {
  local uint shared_n;
  if (!in_range(range)) return;  // MISTAKE: the rest of the group waits for this item.
  if (get_local_id(0) == 0) shared_n = n;
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint row = item_index(range, 0);
  totals[row] = row_total(shared_n, vector, keys, row);
}
