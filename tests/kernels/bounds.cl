// With WRONG as 1, the line after each `finds` has that fault. With 0, none has.
#define AT(array, x, y) array[(y)*8 + (x)]

typedef struct {
  int near[4];
  int far[4];
} Pair;

typedef struct {
  global const int* from;
  int count;
} View;

constant int primes[5] = {2, 3, 5, 7, 11};

int fetch(View view, int i) {
  // finds out_of_bounds: 63 of kernel 'loads' read in[64], past the end of buffer 'in' (64 int
  return view.from[i];
}

// run loads 64 16 u64 u8 e64
kernel void loads(global const int* in, constant int* few, global int* out) {
  const int i = get_global_id(0);
  const View view = {in, 64};
  int sum = fetch(view, i + WRONG);
  // finds out_of_bounds: read in[-1], before the start
  sum += in[i - WRONG];
  // finds out_of_bounds: read few[8]
  sum += few[i % (8 + WRONG)];
  // finds out_of_bounds: constant array 'primes', whose length is 5
  sum += primes[i % (5 + WRONG)];
  // finds out_of_bounds: read in[10995116
  sum += in[i + WRONG * (1L << 40)];
  // finds out_of_bounds: read 16 bytes from in[61]
  sum += vload4(i / 4, in + WRONG).x;
  // A pointer may go anywhere, as long as it is not followed.
  global const int* const beyond = in + 1000 + i;
  out[i] = sum + (beyond > in) + beyond[-1000];
}

// run stores 8x8 4x4 z64 z64 z4 z32
kernel void stores(global int* grid, global float* reals, global int* counts, global half* halves) {
  const int x = get_global_id(0), y = get_global_id(1), i = y * 8 + x;
  // finds out_of_bounds: work-item (7, 7) of kernel 'stores' wrote grid[64]
  AT(grid, x + (WRONG && i == 63), y) = 1;
  // finds out_of_bounds: atomically changed counts[4]
  atomic_inc(counts + i % (4 + WRONG));
  // finds out_of_bounds: wrote 8 bytes from reals[63]
  if (i < 16) vstore2((float2)(1), i, reals + 32 + WRONG);
  // finds out_of_bounds: wrote reals[-1]
  if (i < 16) fract(1.5f, reals + i - WRONG);
  // finds out_of_bounds: wrote halves[64]
  vstore_half(1.0f, i + WRONG, halves);
}

// run arrays 16 16 e16 l16 u8 4
kernel void arrays(global int* out, local int* given, global Pair* pairs, int n) {
  local int tile[4][4];
  const int i = get_local_id(0);
  int own[4] = {1, 2, 3, 4};
  int fixed[2] = {5, 6};
  tile[i / 4][i % 4] = given[i] = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  // finds out_of_bounds: read own[4], past the end of the private array 'own'
  int sum = own[i % (n + WRONG)];
  // finds out_of_bounds: 'fixed'
  sum += fixed[n / 4 + WRONG];
  // finds out_of_bounds: index 4 of an array of length 4, within 'tile'
  sum += tile[0][i % 4 + WRONG];
  // finds out_of_bounds: local array 'given', whose length is 16
  sum += given[i + WRONG];
  // finds out_of_bounds: index 4 of an array of length 4, within 'pairs'
  sum += pairs->near[i % 4 + WRONG];
  out[i] = sum + (&tile[0][0])[i];
}

// run swapped 16 16 z16 z32 3
kernel void swapped(global int* small, global int* large, int rounds) {
  const int i = get_global_id(0);
  global int* from = large;
  global int* to = small;
  global int* either[2] = {small, large};
  for (int round = 0; round < rounds; ++round) {
    // finds out_of_bounds: read small[
    to[i] = from[i + 16 * (WRONG || round % 2 == 0)] + 1;
    global int* const held = from;
    from = to;
    to = held;
  }
  // However far it goes, a pointer belongs to the buffer that it came from.
  // finds out_of_bounds: read small[
  either[rounds % 2][i] += small[i + WRONG * (large - small)];
  // finds out_of_bounds: small[
  either[rounds / 4][i + 16 * WRONG] += 1;
}

// run copies 16 16 u32 z32 null
kernel void copies(global const int* in, global int* out, global int* absent) {
  local int held[32];
  // finds out_of_bounds: read in[32]
  event_t done = async_work_group_copy(held, in + WRONG, 32, 0);
  wait_group_events(1, &done);
  // finds out_of_bounds: wrote out[32]
  done = async_work_group_strided_copy(out, held, 16 + WRONG, 2, 0);
  wait_group_events(1, &done);
  // finds out_of_bounds: the argument 'absent' is NULL
  if (WRONG || absent != 0) absent[get_global_id(0)] = 1;
}

// run search 4 4 z16 e4
kernel void search(global const int* in, global int* out) {
  int i = 0;
  out[get_global_id(0)] = 0;
  // finds out_of_bounds: read in[16]
  while (in[i] != WRONG) ++i;
  out[get_global_id(0)] = i;
}

// run loops 1 1 u16 e1 16
kernel void loops(global const int* in, global int* out, int n) {
  int sum = 0;
  // finds out_of_bounds: read in[16]
  for (int k = 0; k < 16 + WRONG; ++k) sum += in[k];
  // finds out_of_bounds: read in[-1]
  for (int k = -WRONG; k < n; ++k) sum += in[k];
  *out = sum;
}

// run silenced 4 4 z16 e4
kernel void silenced(global const int* in, global int* out) {
  out[get_global_id(0)] = in[WRONG * (1L << 40)];  // puzzler: ignore out_of_bounds
}
