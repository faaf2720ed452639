// Correct kernels on matrices and grids, laid out as in arrays.cl.

// run naive_product 24x24 8x8 f400 f400 e400 20
kernel void naive_product(global const float* a, global const float* b, global float* c, int n) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (!GUARD(x < n) || !GUARD(y < n)) return;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}

// run tiled_product 24x24 8x8 f400 f400 e400 20
kernel void tiled_product(global const float* a, global const float* b, global float* c, int n) {
  local float left[8][8], right[8][8];
  const int x = get_global_id(0), y = get_global_id(1), u = get_local_id(0), v = get_local_id(1);
  float sum = 0;
  for (int first = 0; first < n; first += 8) {
    left[v][u] = GUARD(y < n) && GUARD(first + u < n) ? a[y * n + first + u] : 0;
    right[v][u] = GUARD(x < n) && GUARD(first + v < n) ? b[(first + v) * n + x] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 8; ++k) sum += left[v][k] * right[k][u];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (GUARD(x < n) && GUARD(y < n)) c[y * n + x] = sum;
}

// run transpose 32x24 8x8 f600 e600 30 20
kernel void transpose(global const float* in, global float* out, int width, int height) {
  local float tile[8][9];
  const int u = get_local_id(0), v = get_local_id(1);
  const int x = 8 * get_group_id(0), y = 8 * get_group_id(1);
  if (GUARD(x + u < width) && GUARD(y + v < height)) tile[v][u] = in[(y + v) * width + x + u];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (GUARD(x + v < width) && GUARD(y + u < height)) out[(x + v) * height + y + u] = tile[u][v];
}

// run heat 32x32 8x8 f1024 e1024 32
kernel void heat(global const float* in, global float* out, int n) {
  const int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
  float sum = 4 * in[i];
  if (GUARD(x > 0)) sum += in[i - 1];
  if (GUARD(x < n - 1)) sum += in[i + 1];
  if (GUARD(y > 0)) sum += in[i - n];
  if (GUARD(y < n - 1)) sum += in[i + n];
  out[i] = sum / 8;
}

// run life 16x16 8x8 u256
// Each group has a board of its own, for four generations.
kernel void life(global uint* cells) {
  local uchar board[8][8];
  const int u = get_local_id(0), v = get_local_id(1), i = 16 * get_global_id(1) + get_global_id(0);
  uchar is_alive = cells[i] % 2;
  for (int generation = 0; generation < 4; ++generation) {
    board[v][u] = is_alive;
    barrier(CLK_LOCAL_MEM_FENCE);
    int around = -is_alive;
    for (int y = v - 1; y <= v + 1; ++y) {
      for (int x = u - 1; x <= u + 1; ++x) {
        if (GUARD((uint)x < 8) && GUARD((uint)y < 8)) around += board[y][x];
      }
    }
    is_alive = around == 3 || (is_alive && around == 2);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  cells[i] = is_alive;
}

// run n_body 128 64 f400 e100 l256 100
kernel void n_body(global const float4* bodies, global float* potentials, local float4* tile,
                   int n) {
  const int i = get_global_id(0), own = get_local_id(0);
  const float4 self = GUARD(i < n) ? bodies[i] : 0;
  float sum = 0;
  for (int first = 0; first < n; first += 64) {
    tile[own] = GUARD(first + own < n) ? bodies[first + own] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 64; ++k) sum += tile[k].w / (1 + distance(tile[k].xyz, self.xyz));
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (GUARD(i < n)) potentials[i] = sum;
}

// run wavefront 64 64 u50 u50 z2601 50
// The longest common subsequence, by diagonals, in a table whose first row and column are zeros.
kernel void wavefront(global const uint* a, global const uint* b, global uint* table, int n) {
  const int y = get_local_id(0);
  for (int diagonal = 0; diagonal < 2 * n - 1; ++diagonal) {
    const int x = diagonal - y, at = (y + 1) * (n + 1) + x + 1;
    if (GUARD(y < n) && GUARD(x >= 0) && GUARD(x < n)) {
      table[at] =
          a[x] % 4 == b[y] % 4 ? table[at - n - 2] + 1 : max(table[at - 1], table[at - n - 1]);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}

// run mandelbrot 32x24 8x8 e600 30 20
kernel void mandelbrot(global uint* out, int width, int height) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (!GUARD(x < width) || !GUARD(y < height)) return;
  const float2 c = (float2)(3.0f * x / width - 2, 2.0f * y / height - 1);
  uint steps = 0;
  for (float2 z = 0; steps < 30 && dot(z, z) < 4; ++steps)
    z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
  out[y * width + x] = steps;
}
