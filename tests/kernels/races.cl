// With WRONG as 1, the line after each `finds` has that fault. With 0, none has.

// run missing_barrier 64 32 u64 e64
kernel void missing_barrier(global const int* in, global int* out) {
  local int tile[32];
  const int i = get_local_id(0);
  // finds race: tile[31 - i]
  tile[i] = in[get_global_id(0)];
  if (!WRONG) barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[31 - i];
}

// run second_barrier 64 32 u64 e64 l32
kernel void second_barrier(global const int* in, global int* out, local int* tile) {
  int sum = 0;
  for (int step = 0; step < 2; ++step) {
    // finds race: no barrier(CLK_LOCAL_MEM_FENCE)
    tile[get_local_id(0)] = in[32 * step + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 32; ++k) sum += tile[k];
    if (!WRONG) barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = sum;
}

// The shadow of so much local memory is kept in global memory.
// run large_tile 64 32 e64
kernel void large_tile(global int* out) {
  local int tile[4096];
  const int i = get_local_id(0);
  // finds race: tile[128 * (31 - i)]
  tile[128 * i] = i;
  if (!WRONG) barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[128 * (31 - i)];
}

// run wrong_fence 32 32 z32 e32
kernel void wrong_fence(global int* shared, global int* out) {
  const int i = get_local_id(0);
  // finds race: no barrier(CLK_GLOBAL_MEM_FENCE)
  shared[i] = i;
  barrier(WRONG ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
  out[i] = shared[31 - i];
}

// run across_groups 64 32 z64 e64
kernel void across_groups(global int* shared, global int* out) {
  const int i = get_global_id(0);
  // finds race: which no barrier can order
  shared[i] = i;
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[i] = shared[i ^ (WRONG ? 32 : 16)];
}

// run one_pair 1048576 0 e1048576
kernel void one_pair(global int* out) {
  const int i = get_global_id(0);
  out[i] = i;
  // finds race: work-item 1000000
  if (WRONG && i == 1000000) out[5] = 0;
}

// run lost_update 64 16 u64 z4 z1
kernel void lost_update(global const uint* in, global uint* bins, global uint* most) {
  const uint value = in[get_global_id(0)];
  // finds race: bins[
  if (WRONG) bins[value % 4] += 1;
  if (!WRONG) atomic_inc(bins + value % 4);
  // finds race: through a volatile pointer
  uint seen = WRONG ? *most : *(volatile global uint*)most;
  for (uint old; seen < value && (old = atomic_cmpxchg(most, seen, value)) != seen;) seen = old;
}

// run aliased 64 16 u64 =0
kernel void aliased(global const int* in, global int* out) {
  const int i = get_global_id(0);
  // finds race: in no fixed order
  out[i] = in[i ^ WRONG] + (in == out);
}

typedef struct {
  char tag;
  int value;
} Padded;

// run harmless 64 16 e16 e1 e64 e2 z1
kernel void harmless(global uchar* bytes, global int* flag, global int4* lanes, global Padded* all,
                     global int* sloppy) {
  const int i = get_global_id(0);
  bytes[i] = i;
  // finds race: wrote flag[0]
  *flag = WRONG ? i : 7;
  if (i % 4 == 0) lanes[i / 4].x = i;
  if (i % 4 == 1) lanes[i / 4].yz = i;
  if (i % 4 == 2) lanes[i / 4].w = i;
  Padded same = {0};
  same.value = 9;
  *all = same;
  if (*sloppy == 0) *sloppy = 1;  // puzzler: ignore race
}

typedef struct {
  float4 place;
  float speed[2];
} Body;

float gap(Body a, Body b) { return (a.place - b.place).x + (WRONG ? b.speed[1] : b.speed[0]); }

// Only the parts of a struct or a vector that are used count as read.
// run parts 16 4 f128 f64
kernel void parts(global Body* bodies, global float4* points) {
  const int i = get_global_id(0);
  const Body other = bodies[15 - i];
  // finds race: bodies[
  bodies[i].speed[1] = gap(bodies[i], other);
  const float4 twice = points[15 - i] * 2;
  // finds race: points[
  points[i].w = WRONG ? twice.w : twice.x;
}

// run early_return 64 32 z64 40
kernel void early_return(global int* out, int n) {
  local int tile[32];
  const int i = get_global_id(0);
  if (i >= (WRONG ? n : 64)) return;
  tile[i % 32] = i;
  // finds barrier: work-item 32 did, but work-item 40 returned without it
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = tile[0];
}

// run uneven_loop 32 32 z32 u1
kernel void uneven_loop(global int* out, global const int* in) {
  local int rounds;
  if (get_local_id(0) == 0) rounds = in[0] % 4 + 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int k = 0; k < rounds + WRONG * get_local_id(0); ++k) {
    out[get_local_id(0)] += k;
    // finds barrier: returned without it
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// run shrinking_loop 32 32 u32
kernel void shrinking_loop(global int* values) {
  const int i = get_local_id(0);
  for (int step = 16; step > 0; step /= 2) {
    if (i < step) values[i] += values[i + step];
    // finds barrier: work-item 0 did, but work-item 16 returned without it
    if (i < step || !WRONG) barrier(CLK_GLOBAL_MEM_FENCE);
  }
}

// run two_barriers 32 32 z32
kernel void two_barriers(global int* out) {
  if (get_local_id(0) < (WRONG ? 16 : 32)) {
    out[get_local_id(0)] = 1;
    // finds barrier: work-item 16 reached another
    barrier(CLK_LOCAL_MEM_FENCE);
  } else {
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// run unwaited_copy 16 16 u16 e16
kernel void unwaited_copy(global const int* in, global int* out) {
  local int held[16];
  // finds race: held[
  event_t done = async_work_group_copy(held, in, 16, 0);
  if (!WRONG) wait_group_events(1, &done);
  out[get_local_id(0)] = held[get_local_id(0)];
  if (WRONG) wait_group_events(1, &done);
}
