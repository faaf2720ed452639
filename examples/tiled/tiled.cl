// TILE_X, TILE_Y, STEPS and UNROLL are among the engine's parameters; see engine.cpp.

#pragma OPENCL FP_CONTRACT OFF

#define INSULATOR 2

// A tile with its halo.
#define WIDTH (TILE_X + 2 * STEPS)
#define HEIGHT (TILE_Y + 2 * STEPS)

// Advances each tile by `steps`, which is at most STEPS. Each step spoils one more ring of the
// halo, where a cell lacks a neighbour, and the tile within it is still right after the last.
kernel void advance(LaunchRange range, uint n, uint steps, float rate, global const uint* kinds,
                    global const float* from, global float* to) {
  local float heat[2][WIDTH * HEIGHT];
  local uchar kind[WIDTH * HEIGHT];
  const int item = get_local_id(0);
  const int items = get_local_size(0);
  const long left = (long)group_index(range, 0) * TILE_X;
  const long top = (long)group_index(range, 1) * TILE_Y;

  for (int i = item; i < WIDTH * HEIGHT; i += items) {
    const long x = left - STEPS + i % WIDTH;
    const long y = top - STEPS + i / WIDTH;
    const bool inside = x >= 0 && x < n && y >= 0 && y < n;
    kind[i] = inside ? kinds[y * n + x] & 3 : INSULATOR;
    heat[0][i] = inside ? from[y * n + x] : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const float keep = 1 - rate / 4;
  for (int step = 1; step <= steps; ++step) {
    local const float* before = heat[(step - 1) % 2];
#pragma unroll UNROLL
    for (int i = step * WIDTH + item; i < (HEIGHT - step) * WIDTH; i += items) {
      float sum = keep * before[i];
      float weight = keep;
      const int neighbours[4] = {i - WIDTH, i + WIDTH, i - 1, i + 1};
      for (int k = 0; k < 4; ++k) {
        const float share = kind[neighbours[k]] & INSULATOR ? 0 : rate;
        sum += share * before[neighbours[k]];
        weight += share;
      }
      heat[step % 2][i] = kind[i] != 0 ? before[i] : clamp(sum / weight, -1.0f, 1.0f);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  for (int i = item; i < TILE_X * TILE_Y; i += items) {
    const int x = i % TILE_X;
    const int y = i / TILE_X;
    if (left + x < n && top + y < n)
      to[(top + y) * n + left + x] = heat[steps % 2][(y + STEPS) * WIDTH + x + STEPS];
  }
}
