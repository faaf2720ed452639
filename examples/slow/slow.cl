// Slow kernels, each beside its cure, which gives the same answer. slow.c launches them. Each works
// on a square of n x n words, where n is a multiple of 128.

#define PARAMETERS uint n, uint turns, global const uint *in, global uint *out

uint stir(uint x, uint turns, uint step) {
  for (uint turn = 0; turn < turns; ++turn) x = x * (2 * x + 1) + step;
  return x;
}

// strided_access: neighbouring items walk down a column, so each fetches a sector for one word.
kernel void by_columns(PARAMETERS) {
  const uint x = get_global_id(0) / n, y = get_global_id(0) % n;
  out[y * n + x] = in[y * n + x] + 1;
}

kernel void by_rows(PARAMETERS) { out[get_global_id(0)] = in[get_global_id(0)] + 1; }

// bank_conflict: with rows of 32 words, a whole column of the tile is in one bank.
void transpose(uint n, global const uint* in, global uint* out, local uint* tile, uint row) {
  const uint left = get_group_id(0) % (n / 32) * 32, top = get_group_id(0) / (n / 32) * 32;
  const uint x = get_local_id(0) % 32, y = get_local_id(0) / 32;
  for (uint i = 0; i < 32; i += 8) tile[(y + i) * row + x] = in[(top + y + i) * n + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = 0; i < 32; i += 8) out[(left + y + i) * n + top + x] = tile[x * row + y + i];
}

kernel void square_tile(PARAMETERS) {
  local uint tile[32 * 32];
  transpose(n, in, out, tile, 32);
}

kernel void padded_tile(PARAMETERS) {
  local uint tile[32 * 33];
  transpose(n, in, out, tile, 33);
}

// divergence: a warp whose items take all four ways runs them one after another.
uint one_of_four(uint way, uint x, uint turns) {
  if (way == 0) return stir(x, turns, 1);
  if (way == 1) return stir(x, turns, 3) + 1;
  if (way == 2) return stir(x, turns, 5) ^ x;
  return ~stir(x, turns, 7);
}

kernel void mixed_warps(PARAMETERS) {
  const uint i = get_global_id(0);
  out[i] = one_of_four(i % 4, in[i], turns);
}

kernel void sorted_warps(PARAMETERS) {
  const uint item = get_global_id(0);
  const uint i = item / 128 * 128 + item % 32 * 4 + item / 32 % 4;
  out[i] = one_of_four(i % 4, in[i], turns);
}

// contended_atomics: every item adds to the same word.
kernel void sum_by_items(PARAMETERS) {
  const uint i = get_global_id(0);
  atomic_add(out, in[i] * (2 * i + 1));
}

kernel void sum_by_groups(PARAMETERS) {
  local uint total;
  if (get_local_id(0) == 0) total = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint own = 0;
  for (uint i = get_global_id(0); i < n * n; i += get_global_size(0)) own += in[i] * (2 * i + 1);
  atomic_add(&total, own);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) atomic_add(out, total);
}

// The other faults are in how the host uses this one.
kernel void stir_all(PARAMETERS) {
  for (uint i = get_global_id(0); i < n * n; i += get_global_size(0))
    out[i] = stir(in[i], turns, 1);
}

kernel void number(PARAMETERS) {
  const uint x = get_global_id(0) * 2654435761U;
  out[get_global_id(0)] = (x ^ x >> 15) * 2654435761U >> 3;
}
