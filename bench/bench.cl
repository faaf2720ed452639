kernel void nothing(uint n, global const uint* a, global const uint* b, global uint* out) {
  if (get_global_id(0) >= n) out[0] = a[0] + b[0];
}

kernel void churn(LaunchRange range, uint rounds, global uint* out) {
  if (!in_range(range)) return;
  uint x = item_index(range, 0);
  for (uint i = 0; i < rounds; ++i) x = (x ^ (x >> 15)) * 2654435761U + i;
  out[item_index(range, 0)] = x;
}

void add_wide(global uint* low_and_high, uint value) {
  if (atomic_add(low_and_high, value) > UINT_MAX - value) atomic_inc(low_and_high + 1);
}

// For each span of 2^32 indices, counts the items and adds up a hash of their indices.
kernel void count(LaunchRange range, global uint* counts, global uint* sums) {
  local uint items;
  local uint sum;
  if (get_local_id(0) == 0) items = sum = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  const ulong index = item_index(range, 0);
  if (in_range(range)) {
    atomic_inc(&items);
    atomic_add(&sum, (uint)index * (uint)(index >> 7));
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    add_wide(counts + 2 * (index >> 32), items);
    atomic_add(sums + (index >> 32), sum);
  }
}

kernel void triple(LaunchRange range, global const ulong* in, global ulong* out) {
  if (in_range(range)) out[item_index(range, 0)] = 3 * in[item_index(range, 0)] + 1;
}
