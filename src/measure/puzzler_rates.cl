// Kernels that wait: for memory, and for each other.

kernel void chase(uint turns, global const uint* next, global uint* out) {
  uint at = get_global_id(0);
  for (uint turn = 0; turn < turns; ++turn) at = next[at];
  out[get_global_id(0)] = at;
}

// Each item hands a value to its neighbour.
kernel void exchange(uint turns, global uint* out, local uint* values) {
  const uint item = get_local_id(0);
  const uint items = get_local_size(0);
  const uint neighbour = (item + 1) % items;
  uint value = item;
  for (uint turn = 0; turn < turns; ++turn) {
    values[turn % 2 * items + item] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = values[turn % 2 * items + neighbour];
  }
  out[item] = value;
}
