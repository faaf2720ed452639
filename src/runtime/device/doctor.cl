// Exercises local memory, a barrier and 64-bit arithmetic: each group returns its values reversed
// and squared.
kernel void self_test(global const uint* values, local uint* tile, global ulong* squares) {
  const size_t lane = get_local_id(0);
  tile[lane] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  const ulong value = tile[get_local_size(0) - 1 - lane];
  squares[get_global_id(0)] = value * value;
}
