// Kernels whose counts can be worked out by hand. A `// counts FIELD VALUE...` comment gives those
// of the line after it, for each warp of the launch.

// run rows 65536 256 u524288 z65536
kernel void rows(global const uint* in, global uint* out) {
  const uint i = get_global_id(0);
  // counts used_bytes 128 fetched_bytes 128
  const uint beside = in[i];
  // counts used_bytes 128 fetched_bytes 160
  const uint shifted = in[i + 1];
  // counts used_bytes 128 fetched_bytes 256
  const uint alternate = in[2 * i + 65600];
  // counts used_bytes 128 fetched_bytes 1024
  const uint apart = in[8 * i + 3];
  // counts used_bytes 4 fetched_bytes 32
  const uint same = in[get_group_id(0)];
  // counts used_bytes 512 fetched_bytes 512
  const uint4 wide = vload4(i + 64, in);
  // counts used_bytes 128 fetched_bytes 128 operations 192
  out[i] = beside ^ shifted ^ alternate ^ apart ^ same ^ wide.x ^ wide.w;
}

// run banks 4096 64 z4096
kernel void banks(global uint* out) {
  local uint tile[64 * 33];
  const uint item = get_local_id(0);
  // counts local_requests 33 local_turns 33 conflict_turns 0
  for (uint i = 0; i < 33; ++i) tile[i * 64 + item] = i + item;
  barrier(CLK_LOCAL_MEM_FENCE);
  // counts local_requests 1 local_turns 2 conflict_turns 1
  uint sum = tile[2 * item];
  // counts local_requests 1 local_turns 32 conflict_turns 31
  sum += tile[32 * item];
  // counts local_requests 1 local_turns 1 conflict_turns 0
  sum += tile[33 * item];
  // counts local_requests 1 local_turns 1 conflict_turns 0
  sum += tile[7];
  out[get_global_id(0)] = sum;
}

// run lanes 4096 128 f4096 100
kernel void lanes(global float* values, uint turns) {
  const uint i = get_global_id(0);
  float x = values[i];
  for (uint turn = 0; turn < turns; ++turn) {
    // counts operations 3200 idle_lane_slots 0
    x = mad(x, 0.5F, 1);
  }
  if (i % 4 == 0) {
    for (uint turn = 0; turn < turns; ++turn) {
      // counts operations 800 idle_lane_slots 2400
      x = mad(x, 0.25F, 2);
    }
  }
  values[i] = x;
}

// run atomics 4096 64 z8192
kernel void atomics(global uint* counts) {
  const uint i = get_global_id(0);
  // counts atomic_requests 1 atomics_on_one_address 32
  atomic_inc(counts);
  // counts atomic_requests 1 atomics_on_one_address 8
  atomic_inc(counts + 64 + i % 4);
  // counts atomic_requests 1 atomics_on_one_address 1
  atomic_inc(counts + 4096 + i);
}
