// Kernels without faults, for the engines whose mistake is on the host.

uint entry(uint n, uint key, uint position) {
  const uint r = 1664525U * (key + 19937U * position) + 1013904223U;
  return (ulong)(r / 256) * n < (1U << 28) ? r % 256 : 0;
}

kernel void generate(uint n, uint key, global uint* matrix) {
  const ulong position = (ulong)get_global_id(1) * n + get_global_id(0);
  matrix[position] = entry(n, key, position);
}

kernel void multiply(uint n, global const uint* matrix, global const uchar* vector,
                     global ulong* totals) {
  const ulong row = get_global_id(0);
  for (uint j = 0; j < n; ++j) totals[row] += matrix[row * n + j] * vector[j];
}

kernel void project(uint n, global const uchar* vector, global const uint* keys,
                    global ulong* totals) {
  const uint row = get_global_id(0);
  totals[row] = 0;
  for (uint k = 0; k < n; ++k) {
    for (uint j = 0; j < n; ++j) totals[row] += entry(n, keys[k], row * n + j) * vector[j];
  }
}

kernel void project_cached(uint n, global const uchar* vector, global const uint* keys,
                           local uint* cache, global ulong* totals) {
  for (uint k = get_local_id(0); k < n; k += get_local_size(0)) cache[k] = keys[k];
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint row = get_global_id(0);
  totals[row] = 0;
  for (uint k = 0; k < n; ++k) {
    for (uint j = 0; j < n; ++j) totals[row] += entry(n, cache[k], row * n + j) * vector[j];
  }
}
