// Word w * n + x of a lattice holds cells 32 w to 32 w + 31 of column x, lowest bit first. Bits
// past the end of a column are 0.

#define TIMES 1664525U
#define PLUS 1013904223U

// Draw k of a stream is s + g(k) * (L(s) - s), where g(k) is the sum of the first k powers of
// TIMES.
kernel void find_jumps(LaunchRange range, uint n, global uint* jumps) {
  if (!in_range(range)) return;
  const ulong x = item_index(range, 0);
  const ulong w = item_index(range, 1);
  uint g = 0;
  uint power = TIMES;
  uint sum = 1;
  for (uint k = x * n + 32 * w; k > 0; k /= 2, sum *= power + 1, power *= power) {
    if (k % 2 == 1) g = g * power + sum;
  }
  jumps[w * n + x] = g;
}

uint jump(uint stream, uint g) { return stream + g * ((TIMES - 1) * stream + PLUS); }

uint cells_in(uint n, uint w) { return min(32U, n - 32 * w); }
uint only(uint cells, uint word) { return word & ~0U >> (32 - cells); }

// The row of words that word i is in.
uint row_of(ulong i, uint n) { return i >> 32 == 0 ? (uint)i / n : i / n; }

kernel void begin(LaunchRange range, uint n, uint threshold, global const uint* seeds,
                  global const uint* jumps, global uint* spins) {
  if (!in_range(range)) return;
  const ulong i = item_index(range, 0);
  const ulong run = item_index(range, 1);
  uint draw = jump(seeds[run], jumps[i]);
  uint word = 0;
  for (uint bit = 0; bit < 32; ++bit, draw = TIMES * draw + PLUS)
    word |= (uint)(draw < threshold) << bit;
  spins[run * item_count(range, 0) + i] = only(cells_in(n, row_of(i, n)), word);
}

uint next_word(uint n, ulong words, ulong i, global const uint* spins, local const uint* thresholds,
               uint draw) {
  const uint w = row_of(i, n);
  const uint x = i - (ulong)w * n;
  const uint cells = cells_in(n, w);
  const uint own = spins[i];
  const uint left = spins[x == 0 ? i + n - 1 : i - 1];
  const uint right = spins[x == n - 1 ? i - x : i + 1];
  const uint before = w == 0 ? spins[words - n + x] >> (n - 1) % 32 : spins[i - n] >> 31;
  const uint after = spins[i + n < words ? i + n : x] & 1;
  const uint above = own << 1 | before;
  const uint below = own >> 1 | after << (cells - 1);

  // Nibble j of entries[k] is the threshold's index for cell 4 j + k.
  uint entries[4];
  for (uint k = 0; k < 4; ++k) {
    const uint ones = 0x11111111;
    entries[k] = (left >> k & ones) + (right >> k & ones) + (above >> k & ones) +
                 (below >> k & ones) + 8 * (own >> k & ones);
  }
  uint flips = 0;
#pragma unroll
  for (uint bit = 0; bit < 32; ++bit, draw = TIMES * draw + PLUS) {
    if (draw < thresholds[entries[bit % 4] >> (bit & 28) & 15]) flips |= 1U << bit;
  }
  return only(cells, own ^ flips);
}

// (times, plus) takes a seed to this step's first draw. Each count is two words, low then high.
kernel void update(LaunchRange range, uint n, uint times, uint plus, global const uint* seeds,
                   global const uint* jumps, global const uint* all_thresholds,
                   global const uint* spins, global uint* next, ulong first_count,
                   global uint* counts) {
  local uint thresholds[16];
  local uint ups;
  for (uint e = get_local_id(0); e < 16; e += get_local_size(0)) thresholds[e] = all_thresholds[e];
  if (get_local_id(0) == 0) ups = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  const ulong words = item_count(range, 0);
  const ulong i = item_index(range, 0);
  const ulong run = item_index(range, 1);
  if (i < words) {
    const uint word = next_word(n, words, i, spins + run * words, thresholds,
                                jump(times * seeds[run] + plus, jumps[i]));
    next[run * words + i] = word;
    atomic_add(&ups, popcount(word));
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  if (get_local_id(0) == 0) {
    global uint* const count = counts + 2 * (first_count + run);
    if (atomic_add(count, ups) > ~ups) atomic_inc(count + 1);
  }
}
