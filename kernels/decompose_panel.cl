// The panel kernels of decompose.cl.
//
// Column j of the panel has a *probe*: its dot product with a row, as that was when the panel
// began, is the row's entry in column j once the earlier columns are eliminated. So finding a pivot
// changes only the later probes, and no row is touched but those above the first that will do.

kernel void take_panel(LaunchRange range, global const uint* matrix, uint pitch,
                       global const uint* order, uint top, uint column, global uint* panel) {
  if (!in_range(range)) return;
  const ulong place = top + item_index(range, 1);
  const ulong word = item_index(range, 0);
  panel[place * WORDS + word] = matrix[((ulong)order[place] * pitch + column) / 4 + word];
}

#define NEAR 16
#define PROBE_PITCH (WORDS + 1)

uint probe_row(global const uint* row, local const uint* probe) {
  uint words[WORDS];
  vstore16(*(global const uint16*)row, 0, words);
  uint sum = 0;
#pragma unroll
  for (uint i = 0; i < WORDS; ++i) sum = add_dot(words[i], probe[i], sum);
  return modulo_7(sum);
}

// One group. places[j] becomes the place of column j's pivot, and places[WIDTH] the next panel's
// top.
kernel void find_pivots(uint n, uint top, global uint* panel, global uint* order,
                        global uint* probes, global uint* places) {
  local uint probe[WIDTH * PROBE_PITCH];
  local uint entries[WIDTH];  // The pivot row's.
  local uint firsts[WIDTH];
  const uint item = get_local_id(0);
  const uint items = get_local_size(0);
  for (uint i = item; i < WIDTH * WORDS; i += items) {
    const uint j = i / WORDS;
    probe[j * PROBE_PITCH + i % WORDS] = i % WORDS == j / 4 ? 1U << j % 4 * 8 : 0;
    if (i < WIDTH) firsts[i] = NO_PIVOT;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint j = 0; j < WIDTH; ++j) {
    local const uint* const own = probe + j * PROBE_PITCH;
    // The pivot is usually one of the first few rows, and then the others are left alone.
    for (uint place = top + item;
         place < min(n, top + NEAR) && place < SHARED_LOAD(local, firsts + j); place += items) {
      if (probe_row(panel + (ulong)place * WORDS, own) != 0) atomic_min(firsts + j, place);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint place = top + NEAR + item; place < n && place < SHARED_LOAD(local, firsts + j);
         place += items) {
      if (probe_row(panel + (ulong)place * WORDS, own) != 0) atomic_min(firsts + j, place);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint found = firsts[j];
    const uint end = found == NO_PIVOT ? 0 : WIDTH;
    for (uint later = j + item; later < end; later += items) {
      entries[later] = probe_row(panel + (ulong)found * WORDS, probe + later * PROBE_PITCH);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    for (uint i = (j + 1) * WORDS + item; i < end * WORDS; i += items) {
      const uint multiple = modulo_7(entries[i / WORDS] * (7 - inverse(entries[j])));
      local uint* const word = probe + i / WORDS * PROBE_PITCH + i % WORDS;
      *word = bytes_modulo_7(*word + multiple * own[i % WORDS]);
    }
    for (uint i = item; i <= WORDS && end != 0 && found != top; i += items) {
      global uint* const one = i < WORDS ? panel + (ulong)top * WORDS + i : order + top;
      global uint* const other = i < WORDS ? panel + (ulong)found * WORDS + i : order + found;
      const uint held = *one;
      *one = *other;
      *other = held;
    }
    if (item == 0) places[j] = end == 0 ? NO_PIVOT : top;
    top += end / WIDTH;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }

  for (uint i = item; i < WIDTH * WORDS; i += items)
    probes[i] = probe[i / WORDS * PROBE_PITCH + i % WORDS];
  if (item == 0) places[WIDTH] = top;
}

// Each row's entries as the pivots were found, negated. Word w of place i is at w * pitch + i.
kernel void find_multipliers(LaunchRange range, uint top, global const uint* panel,
                             global const uint* probes, uint pitch, global uint* lower) {
  if (!in_range(range)) return;
  const ulong place = top + item_index(range, 0);
  const uint word = (uint)item_index(range, 1);
  uint row[WORDS];
  vstore16(*(global const uint16*)(panel + place * WORDS), 0, row);
  uint sums[4] = {0};
#pragma unroll
  for (uint i = 0; i < 4 * WORDS; ++i)
    sums[i / WORDS] = add_dot(row[i % WORDS], probes[4 * WORDS * word + i], sums[i / WORDS]);
  uint negated = 0;
#pragma unroll
  for (uint i = 0; i < 4; ++i) negated |= (7 - modulo_7(sums[i])) << 8 * i;
  lower[(ulong)word * pitch + place] = bytes_modulo_7(negated);
}

// A GPU needs these loops unrolled, to keep their arrays in registers. A CPU only takes longer to
// compile.
#if defined(__x86_64__) || defined(__aarch64__)
#define IN_REGISTERS
#else
#define IN_REGISTERS _Pragma("unroll")
#endif

// Each item takes one column of the pivot rows to its final values, and adds them to its sum.
kernel void finish_rows(LaunchRange range, global const uint* restrict matrix, uint pitch, uint n,
                        global const uint* restrict order, uint first_column,
                        global const uint* restrict places, global const uint* restrict lower,
                        global uint* restrict upper, global ulong* restrict sums) {
  local uint multipliers[WIDTH * WORDS];
  local uint rows[WIDTH];
  for (uint i = get_local_id(0); i < WIDTH * WORDS; i += get_local_size(0)) {
    const uint place = places[i % WIDTH];
    multipliers[i % WIDTH * WORDS + i / WIDTH] =
        place == NO_PIVOT ? 0 : lower[(ulong)(i / WIDTH) * pitch + place];
    if (i < WIDTH) rows[i] = place == NO_PIVOT ? 0 : order[place];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (!in_range(range)) return;

  const ulong column = first_column + item_index(range, 0);
  uint entries[WIDTH];
  IN_REGISTERS
  for (uint j = 0; j < WIDTH; ++j)
    entries[j] = ((global const uchar*)matrix)[(ulong)rows[j] * pitch + column];
  uint done[WORDS] = {0};
  ulong sum = 0;
  IN_REGISTERS
  for (uint j = 0; j < WIDTH; ++j) {
    uint value = entries[j];
    IN_REGISTERS
    for (uint i = 0; i < WORDS; ++i) {
      if (4 * i < j) value = add_dot(done[i], multipliers[j * WORDS + i], value);
    }
    // The pivot itself was negated too. A column without one has 0, which gives 0.
    const uint scale = inverse(multipliers[j * WORDS + j / 4] >> j % 4 * 8 & 7);
    value = modulo_7(modulo_7(value) * scale * 6);
    done[j / 4] |= value << j % 4 * 8;
    sum += value * (column * n + places[j]);
  }
  IN_REGISTERS
  for (uint i = 0; i < WORDS; ++i) upper[(ulong)i * pitch + column] = done[i];
  sums[column] += sum;
}
