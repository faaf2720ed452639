// Word w * n + x of a lattice holds cells 32 w to 32 w + 31 of column x, lowest bit first. Bits
// past the end of a column are 0.

#include "portable.cl"

#define TIMES 1664525U
#define PLUS 1013904223U
#define INVERSE_OF_TIMES 4276115653U

// Draw k of a stream is s + g(k) * (L(s) - s), where g(k) is the sum of the first k powers of
// TIMES. A word's jump is to the draw of its top bit.
kernel void find_jumps(LaunchRange range, uint n, global uint* jumps) {
  if (!in_range(range)) return;
  const ulong x = item_index(range, 0);
  const ulong w = item_index(range, 1);
  uint g = 0;
  uint power = TIMES;
  uint sum = 1;
  for (uint k = x * n + 32 * w + 31; k > 0; k /= 2, sum *= power + 1, power *= power) {
    if (k % 2 == 1) g = g * power + sum;
  }
  jumps[w * n + x] = g;
}

// Draws are held as their complements, so that a carry says whether one is below a threshold.
uint jump(uint stream, uint g) { return ~(stream + g * ((TIMES - 1) * stream + PLUS)); }
uint draw_before(uint draw) {
  return INVERSE_OF_TIMES * draw + (INVERSE_OF_TIMES * (PLUS + 1) - 1);
}

// Shifts into `bits` whether the draw is below the threshold.
uint shift_in(uint bits, uint draw, uint threshold) {
#if PUZZLER_NVIDIA_SM
  uint sum;
  asm("add.cc.u32 %1, %2, %3; addc.u32 %0, %0, %0;"
      : "+r"(bits), "=r"(sum)
      : "r"(draw), "r"(threshold));
  return bits;
#else
  return 2 * bits + (~draw < threshold);
#endif
}

uint byte_of(uint word, uint byte) {
#if PUZZLER_NVIDIA_SM
  asm("prmt.b32 %0, %0, 0, %1;" : "+r"(word) : "r"(0x4440 + byte));
  return word;
#else
  return word >> 8 * byte & 255;
#endif
}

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
  for (uint bit = 0; bit < 32; ++bit, draw = draw_before(draw))
    word = shift_in(word, draw, threshold);
  spins[run * item_count(range, 0) + i] = only(cells_in(n, row_of(i, n)), word);
}

// A word and the four round it. `before` and `after` are in its own column, which wraps.
typedef struct {
  uint own;
  uint left;
  uint right;
  uint before;
  uint after;
} Cross;

// Exchanges the bits of `a` that are not in `mask` with those of `b` that are.
void interleave(uint* a, uint* b, uint shift, uint mask) {
  const uint low = (*a & mask) | (*b << shift & ~mask);
  *b = (*a >> shift & mask) | (*b & ~mask);
  *a = low;
}

uint next_word(uint n, uint w, Cross words, local const uint* thresholds, uint draw) {
  const uint cells = cells_in(n, w);
  const uint above = words.own << 1 | words.before >> (w == 0 ? (n - 1) % 32 : 31);
  const uint below = words.own >> 1 | (words.after & 1) << (cells - 1);

  // The three bits of each cell's count of neighbours, and then its own spin.
  const uint odd = words.left ^ words.right ^ above;
  const uint pair = (words.left & words.right) | (above & (words.left | words.right));
  uint entries[4] = {odd ^ below, pair ^ (odd & below), pair & odd & below, words.own};
  // This brings each cell's four bits together, with cell 4 j + k in nibble j of entries[k].
  interleave(entries, entries + 1, 1, 0x55555555);
  interleave(entries + 2, entries + 3, 1, 0x55555555);
  interleave(entries, entries + 2, 2, 0x33333333);
  interleave(entries + 1, entries + 3, 2, 0x33333333);

  // Byte j of offsets[k] is where the threshold of cell 8 j + k is, in bytes.
  uint offsets[8];
  for (uint k = 0; k < 4; ++k) {
    offsets[k] = entries[k] << 2 & 0x3c3c3c3c;
    offsets[k + 4] = entries[k] >> 2 & 0x3c3c3c3c;
  }
  uint flips = 0;
#pragma unroll
  for (int bit = 31; bit >= 0; --bit, draw = draw_before(draw)) {
    const uint offset = byte_of(offsets[bit % 8], bit / 8);
    flips = shift_in(flips, draw, *(local const uint*)((local const uchar*)thresholds + offset));
  }
  return only(cells, words.own ^ flips);
}

// Each count is two words, low then high.
void add_count(global uint* counts, ulong index, uint ups) {
  if (atomic_add(counts + 2 * index, ups) > ~ups) atomic_inc(counts + 2 * index + 1);
}

// One step, with an item for each word. (times, plus) takes a seed to the step's first draw.
kernel void update(LaunchRange range, uint n, uint times, uint plus, global const uint* seeds,
                   global const uint* jumps, global const uint* all_thresholds,
                   global const uint* all_spins, global uint* next, ulong first_count,
                   global uint* counts) {
  local uint thresholds[16];
  local uint ups;
  FOR_SHARE (e, 16) thresholds[e] = all_thresholds[e];
  if (get_local_id(0) == 0) ups = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  const ulong words = item_count(range, 0);
  const ulong i = item_index(range, 0);
  const ulong run = item_index(range, 1);
  if (i < words) {
    global const uint* const spins = all_spins + run * words;
    const uint w = row_of(i, n);
    const uint x = i - (ulong)w * n;
    const Cross cross = {spins[i], spins[x == 0 ? i + n - 1 : i - 1],
                         spins[x == n - 1 ? i - x : i + 1], spins[w == 0 ? words - n + x : i - n],
                         spins[i + n < words ? i + n : x]};
    const uint word = next_word(n, w, cross, thresholds, jump(times * seeds[run] + plus, jumps[i]));
    next[run * words + i] = word;
    atomic_add(&ups, popcount(word));
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) add_count(counts, first_count + run, ups);
}

// Several steps, for lattices so small that launches would take most of the time. A group keeps
// `width` columns in `strips`, twice over and column by column, with `halo` more at each side that
// are spoilt one by one. A strip with no halo is the whole lattice, and wraps. `stride` takes a
// step's first draw to the next's.
kernel void update_strips(LaunchRange range, uint n, uint times, uint plus,
                          global const uint* seeds, global const uint* jumps,
                          global const uint* all_thresholds, global const uint* spins,
                          global uint* next, ulong first_count, global uint* counts, uint2 stride,
                          uint steps, uint width, uint halo, local uint* strips) {
  local uint thresholds[16];
  const uint run = (uint)group_index(range, 1);
  const uint depth = (n + 31) / 32;
  const uint first = (uint)group_index(range, 0) * width;
  const uint size = (min(width, n - first) + 2 * halo) * depth;
  const ulong lattice = (ulong)run * depth * n;
  local uint* const own_jumps = strips + 2 * size;
  local uint* const ups = strips + 3 * size;
  FOR_SHARE (e, 16) thresholds[e] = all_thresholds[e];
  FOR_SHARE (step, steps) ups[step] = 0;
  FOR_SHARE (i, size) {
    const uint place = i % depth * n + (first + i / depth + (n - 1) * halo) % n;
    strips[i] = spins[lattice + place];
    own_jumps[i] = jumps[place];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint margin = halo * depth;
  const uint first_w = get_local_id(0) % depth;
  const uint more_w = get_local_size(0) % depth;
  uint stream = times * seeds[run] + plus;
  for (uint step = 0; step < steps; ++step, stream = stride.x * stream + stride.y) {
    local const uint* const now = strips + step % 2 * size;
    const uint spoilt = min(step + 1, halo) * depth;
    uint count = 0;
    for (uint i = spoilt + get_local_id(0), w = first_w; i < size - spoilt;
         i += get_local_size(0)) {
      const Cross cross = {now[i], now[(i < depth ? i + size : i) - depth],
                           now[i + depth - (i + depth < size ? 0 : size)],
                           now[(w == 0 ? i + depth : i) - 1], now[w + 1 == depth ? i - w : i + 1]};
      const uint word = next_word(n, w, cross, thresholds, jump(stream, own_jumps[i]));
      strips[(step + 1) % 2 * size + i] = word;
      if (i >= margin && i < size - margin) count += popcount(word);
      w += more_w;
      if (w >= depth) w -= depth;
    }
    if (count != 0) atomic_add(ups + step, count);
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  FOR_SHARE (i, size - 2 * margin) {
    next[lattice + i % depth * n + first + i / depth] = strips[steps % 2 * size + margin + i];
  }
  FOR_SHARE (step, steps)
    add_count(counts, first_count + step * group_count(range, 1) + run, ups[step]);
}
