// Correct kernels on lists and graphs. Each starts at its `run` comment, which
// tests/programs/launch.cpp explains, and its results do not depend on the order of its items.

// run saxpy 1024 64 f1000 f1000 1000
kernel void saxpy(global const float* x, global float* y, int n) {
  const int i = get_global_id(0);
  if (GUARD(i < n)) y[i] += 2 * x[i];
}

// run reduction 1024 64 u1000 e16 1000
kernel void reduction(global const uint* in, global uint* sums, int n) {
  local uint partial[64];
  const int i = get_global_id(0), own = get_local_id(0);
  partial[own] = GUARD(i < n) ? in[i] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int step = 32; step > 0; step /= 2) {
    if (GUARD(own < step)) partial[own] += partial[own + step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (own == 0) sums[get_group_id(0)] = partial[0];
}

// run dot_product 256 64 u1000 u1000 z1 1000
kernel void dot_product(global const uint* a, global const uint* b, global uint* total, int n) {
  local uint group_total;
  if (get_local_id(0) == 0) group_total = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint sum = 0;
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) sum += a[i] * b[i];
  atomic_add(&group_total, sum);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) atomic_add(total, group_total);
}

// run hillis_steele_scan 1024 64 u1000 e1000 1000
kernel void hillis_steele_scan(global const uint* in, global uint* out, int n) {
  local uint sums[64];
  const int i = get_global_id(0), own = get_local_id(0);
  sums[own] = GUARD(i < n) ? in[i] : 0;
  for (int step = 1; step < 64; step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint before = GUARD(own >= step) ? sums[own - step] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[own] += before;
  }
  if (GUARD(i < n)) out[i] = sums[own];
}

// run blelloch_scan 256 64 u512 l128
kernel void blelloch_scan(global uint* values, local uint* tree) {
  const int own = get_local_id(0), i = get_global_id(0);
  tree[2 * own] = values[2 * i];
  tree[2 * own + 1] = values[2 * i + 1];
  for (int step = 1; step < 128; step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const int right = (own + 1) * 2 * step - 1;
    if (GUARD(right < 128)) tree[right] += tree[right - step];
  }
  if (own == 0) tree[127] = 0;
  for (int step = 64; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const int right = (own + 1) * 2 * step - 1;
    if (GUARD(right < 128)) {
      const uint left = tree[right - step];
      tree[right - step] = tree[right];
      tree[right] += left;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  values[2 * i] = tree[2 * own];
  values[2 * i + 1] = tree[2 * own + 1];
}

// run histogram 1024 64 u1000 z200 1000 200
kernel void histogram(global const uint* in, global uint* bins, int n, uint count) {
  const int i = get_global_id(0);
  if (GUARD(i < n) && GUARD(in[i] < count)) atomic_inc(&bins[in[i]]);
}

// run local_histogram 1024 64 u1000 z16 1000
kernel void local_histogram(global const uint* in, global uint* bins, int n) {
  local uint counts[16];
  const int i = get_global_id(0), own = get_local_id(0);
  if (GUARD(own < 16)) counts[own] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (GUARD(i < n)) atomic_inc(&counts[in[i] / 16]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (GUARD(own < 16)) atomic_add(&bins[own], counts[own]);
}

// run compaction 1024 64 u1000 s1000 z1 1000
kernel void compaction(global const uint* in, global uint* kept, global uint* count, int n) {
  local uint found, start;
  const int i = get_global_id(0);
  if (get_local_id(0) == 0) found = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  const bool keeps = GUARD(i < n) && in[i] % 3 == 0;
  const uint place = keeps ? atomic_inc(&found) : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) start = atomic_add(count, found);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (keeps) kept[start + place] = in[i];
}

// run largest 1024 64 u1000 z1 1000
kernel void largest(global const uint* in, global uint* best, uint n) {
  const uint i = get_global_id(0);
  if (GUARD(i < n)) atomic_max(best, in[i] << 16 | i);
}

// run bitonic_sort 256 64 u256
kernel void bitonic_sort(global uint* values) {
  local uint keys[64];
  const int own = get_local_id(0);
  keys[own] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int size = 2; size <= 64; size *= 2) {
    for (int step = size / 2; step > 0; step /= 2) {
      const uint mine = keys[own], other = keys[own ^ step];
      barrier(CLK_LOCAL_MEM_FENCE);
      keys[own] = ((own & size) == 0) == ((own & step) == 0) ? min(mine, other) : max(mine, other);
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  }
  values[get_global_id(0)] = keys[own];
}

// run odd_even_sort 64 64 u100 100
kernel void odd_even_sort(global uint* values, int n) {
  for (int pass = 0; pass < n; ++pass) {
    const int i = 2 * get_local_id(0) + pass % 2;
    if (GUARD(i + 1 < n) && values[i] > values[i + 1]) {
      const uint held = values[i];
      values[i] = values[i + 1];
      values[i + 1] = held;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}

// run walsh_transform 256 64 f512
kernel void walsh_transform(global float* values) {
  local float part[128];
  const int own = get_local_id(0), first = 128 * get_group_id(0);
  part[own] = values[first + own];
  part[own + 64] = values[first + own + 64];
  for (int step = 1; step < 128; step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const int left = own / step * 2 * step + own % step;
    const float a = part[left], b = part[left + step];
    part[left] = a + b;
    part[left + step] = a - b;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  values[first + own] = part[own];
  values[first + own + 64] = part[own + 64];
}

// run convolution 1024 64 f1000 f5 e1000 1000
kernel void convolution(global const float* in, constant float* taps, global float* out, int n) {
  local float window[68];
  const int i = get_global_id(0), own = get_local_id(0);
  for (int k = own; k < 68; k += 64) {
    const int from = i - own + k - 2;
    window[k] = GUARD(from >= 0) && GUARD(from < n) ? in[from] : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0;
  for (int k = 0; k < 5; ++k) sum += taps[k] * window[own + k];
  if (GUARD(i < n)) out[i] = sum;
}

// run sparse_product 256 64 u800 f800 f200 e200 200
// Each row has four places, and a column beyond the last stands for none.
kernel void sparse_product(global const int* columns, global const float* entries,
                           global const float* x, global float* y, int n) {
  const int row = get_global_id(0);
  if (!GUARD(row < n)) return;
  float sum = 0;
  for (int k = row; k < 4 * n; k += n) {
    if (GUARD(columns[k] < n)) sum += entries[k] * x[columns[k]];
  }
  y[row] = sum;
}

// run relax_edges 1024 64 u2000 u1000 u256 u256 1000
kernel void relax_edges(global const int2* ends, global const uint* lengths,
                        global const uint* before, global uint* after, int n) {
  const int i = get_global_id(0);
  if (GUARD(i < n)) atomic_min(&after[ends[i].y], before[ends[i].x] + lengths[i]);
}

// run breadth_first 128 64 u100 u1024 z256 s256 z1 100
kernel void breadth_first(global const uint* frontier, global const uint* neighbours,
                          global uint* seen, global uint* next, global uint* count, int n) {
  const int i = get_global_id(0);
  if (!GUARD(i < n)) return;
  for (int k = 0; k < 4; ++k) {
    const uint node = neighbours[4 * frontier[i] + k];
    if (atomic_cmpxchg(&seen[node], 0, 1) == 0) next[atomic_inc(count)] = node;
  }
}

// run bloom_filter 128 64 u100 z32 100
kernel void bloom_filter(global const uint* keys, global uint* bits, int n) {
  const int i = get_global_id(0);
  for (uint k = 1; k <= 3 && GUARD(i < n); ++k) {
    const uint hash = (keys[i] + 256 * k) * 2654435761U >> 22;
    atomic_or(&bits[hash / 32], 1U << hash % 32);
  }
}

// run k_means 1024 64 u1000 u8 z8 z8 1000
kernel void k_means(global const int* points, global const int* centres, global int* sums,
                    global int* counts, int n) {
  local int near[8];
  const int i = get_global_id(0), own = get_local_id(0);
  if (GUARD(own < 8)) near[own] = centres[own];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (!GUARD(i < n)) return;
  int best = 0;
  for (int k = 1; k < 8; ++k) {
    if (abs(points[i] - near[k]) < abs(points[i] - near[best])) best = k;
  }
  atomic_add(&sums[best], points[i]);
  atomic_inc(&counts[best]);
}
