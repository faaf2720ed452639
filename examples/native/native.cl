// As simple.cl, in plain OpenCL C, with the vector in an image.
kernel void project(uint n, read_only image2d_t vector, global const uint* keys,
                    global ulong* totals) {
  const uint row = get_global_id(0);
  const int width = get_image_width(vector);
  ulong total = 0;
  for (uint j = 0; j < n; ++j) {
    const uint value = read_imageui(vector, (int2)(j % width, j / width)).x;
    for (uint k = 0; k < n; ++k) {
      const uint r = 1664525U * (keys[k] + 19937U * (row * n + j)) + 1013904223U;
      if ((ulong)(r / 256) * n < (1U << 28)) total += r % 256 * value;
    }
  }
  totals[row] = total;
}
