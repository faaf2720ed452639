// Kernels that each do one thing as fast as the device can.

#define CHAINS 8

kernel void arithmetic(uint turns, float factor, global float* out) {
  float x[CHAINS];
  for (uint i = 0; i < CHAINS; ++i) x[i] = get_global_id(0) + i;
  for (uint turn = 0; turn < turns; turn += 16) {
#pragma unroll
    for (uint i = 0; i < 16 * CHAINS; ++i) x[i % CHAINS] = mad(x[i % CHAINS], factor, factor);
  }
  for (uint i = 1; i < CHAINS; ++i) x[0] += x[i];
  out[get_global_id(0)] = x[0];
}

// Each item follows its own chains, in its own bank.
kernel void local_loads(uint turns, global uint* out, local uint* next) {
  uint at[CHAINS];
  for (uint i = 0; i < CHAINS; ++i) {
    at[i] = i * get_local_size(0) + get_local_id(0);
    next[at[i]] = (i + 1) % CHAINS * get_local_size(0) + get_local_id(0);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint turn = 0; turn < turns; ++turn) {
    for (uint i = 0; i < CHAINS; ++i) at[i] = next[at[i]];
  }
  for (uint i = 1; i < CHAINS; ++i) at[0] ^= at[i];
  out[get_global_id(0)] = at[0];
}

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
