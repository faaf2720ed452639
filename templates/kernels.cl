// The kernels that engine.cpp launches. This file is read at each run.

// The host does not pass the LaunchRange. With it, puzzler can round the range up to whole groups,
// and split it if it is too large for the device.
kernel void square(LaunchRange range, global const uint* values, global uint* squares) {
  if (!in_range(range)) return;
  const ulong i = item_index(range, 0);
  squares[i] = values[i] * values[i];
}
