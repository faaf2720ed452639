kernel void multiply(LaunchRange range, uint n, global const uint* rows, global const uchar* vector,
                     global ulong* products) {
  if (!in_range(range)) return;
  const ulong row = item_index(range, 0);
  ulong product = 0;
  for (uint j = 0; j < n; ++j) product += rows[row * n + j] * vector[j];
  products[row] = product;
}
