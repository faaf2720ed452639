// Kernels that each do one thing as fast as the device can. The host defines CHAINS, and REAL as
// the device's own vector of floats.

#pragma OPENCL FP_CONTRACT ON

kernel void arithmetic(uint turns, float factor, global REAL* out) {
  REAL x[CHAINS];
  for (uint i = 0; i < CHAINS; ++i) x[i] = out[get_global_id(0)] + i;
  for (uint turn = 0; turn < turns; turn += 16) {
#pragma unroll
    for (uint i = 0; i < 16 * CHAINS; ++i) x[i % CHAINS] = x[i % CHAINS] * factor + factor;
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

// The mask is 0, but a compiler that knew so would merge each warp's additions into one.
kernel void one_address(uint turns, uint mask, global uint* out) {
  for (uint turn = 0; turn < turns; ++turn) atomic_inc(out + (get_global_id(0) & mask));
}

kernel void stream(global const uint4* from, global uint4* to) {
  to[get_global_id(0)] = from[get_global_id(0)];
}
