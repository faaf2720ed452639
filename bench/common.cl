// Four common kernels, for bench/sanitizer.cpp.
#define TILE 16

kernel void naive_product(global const float* a, global const float* b, global float* c, int n) {
  const int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}

kernel void tiled_product(global const float* a, global const float* b, global float* c, int n) {
  local float left[TILE][TILE], above[TILE][TILE];
  const int x = get_global_id(0), y = get_global_id(1);
  const int column = get_local_id(0), row = get_local_id(1);
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    left[row][column] = a[y * n + start + column];
    above[row][column] = b[(start + row) * n + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; ++k) sum += left[row][k] * above[k][column];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[y * n + x] = sum;
}

kernel void stencil(global const float* in, global float* out, int n) {
  const int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
  const bool is_inside = x > 0 && y > 0 && x < n - 1 && y < n - 1;
  out[i] = is_inside ? 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]) : in[i];
}

kernel void reduction(global const float* in, global float* sums, local float* parts) {
  const int own = get_local_id(0);
  parts[own] = in[get_global_id(0)];
  for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own < step) parts[own] += parts[own + step];
  }
  if (own == 0) sums[get_group_id(0)] = parts[0];
}
