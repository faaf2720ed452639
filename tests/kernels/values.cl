// With WRONG as 1, the line after each `finds` has that fault. With 0, none has.

typedef struct {
  char tag;
  long value;
} Padded;

// run unwritten 32 16 s64 s2 e32
kernel void unwritten(global int* scratch, global int* counts, global int* out) {
  local int tile[17];
  local int total;
  const int i = get_global_id(0), own = get_local_id(0);
  scratch[i] = tile[own] = i;
  if (own == -WRONG) total = counts[i / 16] = 0;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  // finds uninitialised: which nothing had written, in buffer 'scratch'
  int sum = scratch[i + 32 * WRONG];
  // finds uninitialised: read tile[16]
  sum += tile[own + WRONG];
  // finds uninitialised: atomically changed total[0]
  atomic_inc(&total);
  // finds uninitialised: counts[
  atomic_inc(counts + i / 16);
  out[i] = sum;
}

// The shadow of so much local memory is kept in global memory, which later groups use again.
// run large_tile 256 1 e256
kernel void large_tile(global int* out) {
  local int tile[8000];
  const int i = get_global_id(0);
  tile[i] = i;
  // finds uninitialised: work-item 255 of kernel 'large_tile' read tile[254]
  out[i] = tile[i - (WRONG && i == 255)];
}

// run partly_written 4 4 s32 s16 s16 e4
kernel void partly_written(global Padded* items, global Padded* copies, global int4* vectors,
                           global int* out) {
  const int i = get_global_id(0);
  items[i].tag = 1;
  items[i].value = i;
  // finds uninitialised: read items[
  copies[i] = items[i + 4 * WRONG];
  const Padded own = items[i];
  vectors[i].xy = i;
  const int4 whole = vectors[i];
  // finds uninitialised: vectors[
  out[i] = own.tag + own.value + whole.y + (WRONG ? vectors[i].z : 0);
}

// run arithmetic 4 4 e4 65536 0
kernel void arithmetic(global uint* out, int n, int zero) {
  const int i = get_global_id(0), one = zero + WRONG;
  uint sum = (uint)n * n + UINT_MAX * (i + 1);
  // finds arithmetic: divided by zero, in 7 / 0
  sum += 7 / (1 - one);
  // finds arithmetic: divided by zero
  sum += sum % (uint)(1 - one);
  // finds arithmetic: in 8 / 0
  sum += ((int2)(8) / (int2)(1, 1 - one)).x;
  // finds arithmetic: computed 65536 * 65536, which overflows an int
  sum += one * n * n + i;
  // finds arithmetic: 2147483647 + 1
  sum += INT_MAX + one;
  // finds arithmetic: 0 - -2147483648
  sum += -(INT_MIN + 1 - one);
  // finds arithmetic: -2147483648 / -1
  sum += (INT_MIN + zero) / (1 - 2 * one);
  // finds arithmetic: overflows a long
  sum ^= (LONG_MAX / 2 + one) * 2;
  sum += (short)(n - 1) * (short)(n - 1) + (n << 15);
  sum += one * n * n; /* puzzler: ignore race, arithmetic */
  out[i] = sum;
}
