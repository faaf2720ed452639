// The kernel of decompose.cl that finds a panel's pivots and probes.
//
// Each pivot waits for the one before, so what counts is the length of a step. The search looks at
// only the first panel_width rows, the *near* ones, unless none of those will do. It clears a
// pivot's row by adding multiples of its column to the later columns. That row is then known, so
// its entries make room for the probes' entries, which the same additions produce.

// A *strip* is 32 entries of a column. Bit i of x, y and z is worth 1, 2 and 4 in entry i, and 7
// also stands for 0. The near rows are STRIPS of them: all the upper ones, and then the lower.
typedef uint4 Strip;
#define STRIPS (2 * panel_width)
#define NOT_NEAR 255

uint entry_of(local const Strip* near, uint row, uint column) {
  const Strip strip = near[row / 32 * panel_width + column];
  return (strip.x >> row % 32 & 1) | (strip.y >> row % 32 & 1) << 1 |
         (strip.z >> row % 32 & 1) << 2;
}

// The bit of strip s that holds this row, or 0.
uint bit_of(uint row, uint s) { return row / 32 == s / panel_width ? 1U << row % 32 : 0; }

Strip with_entry(Strip strip, uint bit, uint value) {
  return (Strip)(value & 1 ? strip.x | bit : strip.x & ~bit,
                 value & 2 ? strip.y | bit : strip.y & ~bit,
                 value & 4 ? strip.z | bit : strip.z & ~bit, 0);
}

uint nonzero(Strip strip) { return (strip.x ^ strip.y) | (strip.x ^ strip.z); }

// Doubling rotates the three bits, and negating inverts them. So the factors 1, 2 and 4 are
// rotations, and the others are those of 7 - factor, inverted.
Strip times(Strip s, uint factor) {
  const uint sign = (int)(0x16000000U << factor) >> 31;
  const uint power = factor ^ sign;
  const uint once = power & 1 ? ~0U : 0;
  const uint twice = power & 2 ? ~0U : 0;
  const uint four_times = power & 4 ? ~0U : 0;
  return (Strip)((s.x & once) ^ (s.z & twice) ^ (s.y & four_times) ^ sign,
                 (s.y & once) ^ (s.x & twice) ^ (s.z & four_times) ^ sign,
                 (s.z & once) ^ (s.y & twice) ^ (s.x & four_times) ^ sign, 0);
}

uint carry(uint a, uint b, uint in) { return (a & b) | (in & (a | b)); }

// Since 8 is 1 modulo 7, the carry out of the top bit goes into the bottom one.
Strip plus(Strip a, Strip b) {
  const uint into_x = carry(a.z, b.z, carry(a.y, b.y, a.x & b.x));
  const uint into_y = carry(a.x, b.x, into_x);
  return (Strip)(a.x ^ b.x ^ into_x, a.y ^ b.y ^ into_y, a.z ^ b.z ^ carry(a.y, b.y, into_y), 0);
}

Strip read_strip(global const uchar* column, uint pitch, local const uint* numbers) {
  Strip strip = 0;
  UNROLL_ON_GPU
  for (uint i = 0; i < 32; ++i)
    strip = with_entry(strip, 1U << i, column[(ulong)numbers[i] * pitch]);
  return strip;
}

// Four entries of the probe of column j, from entry 4 * word on. `pivots` has each column's pivot.
uint probe_word(local const Strip* near, local const uchar* pivots, uint j, uint word) {
  uint bytes = 0;
  UNROLL_ON_GPU
  for (uint k = 0; k < 4; ++k) {
    const uint i = 4 * word + k;
    const uint entry = entry_of(near, pivots[i] % panel_width, j);
    bytes |= (i < j && pivots[i] != NOT_NEAR ? entry : i == j) << 8 * k;
  }
  return bytes;
}

// Each of the next three functions writes all the near rows to `next`, with one change.

// Makes `row` the pivot of column j. Its entry there has the inverse `scale`.
void eliminate(local const Strip* near, local Strip* next, uint row, uint j, uint scale) {
  FOR_SHARE (s, STRIPS) {
    const uint column = s % panel_width;
    const uint factor = modulo_7(entry_of(near, row, column) * (7 - scale));
    const Strip own = with_entry(near[s - column + j], bit_of(row, s), 1);
    const Strip after = plus(with_entry(near[s], bit_of(row, s), 0), times(own, factor));
    next[s] = column > j ? after : near[s];
  }
}

void exchange(local const Strip* near, local Strip* next, uint a, uint b) {
  FOR_SHARE (s, STRIPS) {
    const Strip changed = with_entry(near[s], bit_of(a, s), entry_of(near, b, s % panel_width));
    next[s] = with_entry(changed, bit_of(b, s), entry_of(near, a, s % panel_width));
  }
}

// Replaces `row` by a row of the matrix, as the pivots so far would have left it.
void bring_near(local const Strip* near, local Strip* next, local const uchar* pivots, uint row,
                global const uint* words) {
  FOR_SHARE (s, STRIPS) {
    uint sum = 0;
    for (uint word = 0; word < panel_words; ++word)
      sum = add_dot(words[word], probe_word(near, pivots, s % panel_width, word), sum);
    next[s] = with_entry(near[s], bit_of(row, s), modulo_7(sum));
  }
}

// It is run by one group.
kernel void find_pivots(global const uint* restrict matrix, uint pitch, uint n,
                        global uint* restrict order, uint column, global uint* restrict probes,
                        global uint* restrict places) {
  local Strip strips[2 * STRIPS];
  local uint numbers[panel_width];  // The near rows' part of `order`.
  local uchar pivots[panel_width];
  local Row probe;
  local uint far;
  const uint top = places[NEXT_TOP];
  const uint count = min(n - top, (uint)panel_width);
  const bool leads = get_local_id(0) == 0;
  FOR_SHARE (i, panel_width) {
    numbers[i] = order[min(top + i, n - 1)];
    pivots[i] = NOT_NEAR;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  FOR_SHARE (s, STRIPS) {
    strips[s] = read_strip((global const uchar*)matrix + column + s % panel_width, pitch,
                           numbers + s / panel_width * 32);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  uint side = 0;
  uint done = 0;
  for (uint j = 0; j < panel_width && done < count;) {
    for (bool is_near = true; is_near && j < panel_width && done < count;) {
      local const Strip* const near = strips + side;
      local Strip* const next = strips + (side ^ STRIPS);
      const uint scale = inverse(entry_of(near, done, j));
      if (scale != 0) {
        eliminate(near, next, done, j, scale);
        if (leads) pivots[j] = done;
        ++j;
        ++done;
      } else {
        // The first row that will do is moved up, and the column is tried again.
        const ulong usable = upsample(nonzero(near[panel_width + j]), nonzero(near[j])) >> done;
        const uint found = done + popcount(~usable & (usable - 1));
        is_near = found < count;
        exchange(near, next, done, is_near ? found : done);
        if (leads && is_near) {
          const uint displaced = numbers[done];
          numbers[done] = numbers[found];
          numbers[found] = displaced;
        }
      }
      side ^= STRIPS;
      barrier(CLK_LOCAL_MEM_FENCE);
    }

    // No near row will do, or else the panel is finished and this finds nothing.
    const uint end = j < panel_width && done < count ? n : 0;
    FOR_SHARE (word, end == 0 ? 0 : panel_words)
      ((local uint*)probe.quads)[word] = probe_word(strips + side, pivots, j, word);
    if (leads) far = NO_PIVOT;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint place = top + count + get_local_id(0);
         place < end && place < SHARED_LOAD(local, &far); place += get_local_size(0)) {
      if (probe_row(panel_row(matrix, pitch, order[place], column), probe) != 0)
        atomic_min(&far, place);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const uint place = far;
    const uint number = place == NO_PIVOT ? 0 : order[place];
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (place == NO_PIVOT) {
      ++j;
    } else {
      bring_near(strips + side, strips + (side ^ STRIPS), pivots, done,
                 matrix + ((ulong)number * pitch + column) / 4);
      side ^= STRIPS;
      if (leads) {
        order[place] = numbers[done];
        numbers[done] = number;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }

#pragma unroll 4
  FOR_SHARE (i, panel_width * panel_words)
    probes[i] = probe_word(strips + side, pivots, i / panel_words, i % panel_words);
  FOR_SHARE (j, panel_width) places[j] = pivots[j] == NOT_NEAR ? NO_PIVOT : top + pivots[j];
  FOR_SHARE (i, count) order[top + i] = numbers[i];
  if (leads) places[NEXT_TOP] = top + done;
}
