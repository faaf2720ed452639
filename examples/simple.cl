uint entry(uint n, uint key, uint position) {
  const uint r = 1664525U * (key + 19937U * position) + 1013904223U;
  return (ulong)(r / 256) * n < (1U << 28) ? r % 256 : 0;
}

kernel void project(LaunchRange range, uint n, global const uchar* vector, global const uint* keys,
                    global ulong* totals) {
  if (!in_range(range)) return;
  const uint row = item_index(range, 0);
  ulong total = 0;
  for (uint j = 0; j < n; ++j) {
    for (uint k = 0; k < n; ++k) total += entry(n, keys[k], row * n + j) * vector[j];
  }
  totals[row] = total;
}
