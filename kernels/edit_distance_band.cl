// The band kernels of edit_distance.cl.
//
// A work-item holds 64 rows, as an edge: which cells rise from the one above, and which fall. It
// does a block of 32 columns a turn, one block behind the item above, which passes it the steps
// along their common row: which do not rise, and which fall.

#include "edit_distance_shared.h"

kernel void start_edges(LaunchRange range, global ulong2* edges) {
  if (in_range(range)) edges[item_index(range, 0)] = (ulong2)(ULONG_MAX, 0);
}

// The rows that hold a byte are those that hold both its halves, which keeps the table small.
ulong rows_holding(local const ulong* table, uint items, uint byte) {
  return table[byte % 16 * items] & table[(16 + byte / 16) * items];
}

// Myers' step. The steps of a block are held first column highest, and are shifted through.
void fill_column(ulong equal, ulong2* edge, uint2* steps) {
  const ulong rises = (*edge).x;
  const ulong falls = (*edge).y;
  const uint not_rising = (*steps).x >> 31;
  const uint falling = (*steps).y >> 31;
  const ulong free_down = equal | falls;
  equal |= falling;
  const ulong free_across = (((equal & rises) + rises) ^ rises) | equal;
  const ulong not_up = ~falls & (free_across | rises);
  const ulong down = rises & free_across;
  const ulong not_up_above = not_up << 1 | not_rising;
  *steps = *steps << 1 | (uint2)((uint)(not_up >> 63), (uint)(down >> 63));
  *edge = (ulong2)((down << 1 | falling) | (~free_down & not_up_above), ~not_up_above & free_down);
}

uint2 fill_block(local const ulong* table, uint items, global const uchar* text, long columns,
                 ulong2* edge, uint2 steps) {
  if (columns < block_columns) {
    for (uint j = 0; j < columns; ++j)
      fill_column(rows_holding(table, items, text[j]), edge, &steps);
    return steps << (uint)(block_columns - columns);
  }
  uint words[block_columns / 4];
  vstore8(*(global const uint8*)text, 0, words);
#pragma unroll
  for (uint j = 0; j < block_columns; ++j) {
    fill_column(rows_holding(table, items, words[j / 4] >> j % 4 * 8 & 255), edge, &steps);
  }
  return steps;
}

// Each group fills one tile of the wave, `blocks` wide.
kernel void fill_tiles(LaunchRange range, global const uchar* a, long height, global const uchar* b,
                       long width, long wave, long first_stripe, uint blocks, global ulong2* edges,
                       global uint2* row_steps, local ulong* tables, local uint2* passed) {
  const uint item = get_local_id(0);
  const uint items = get_local_size(0);
  const long stripe = first_stripe + group_index(range, 0);
  const long word = stripe * items + item;
  const long first_block = (wave - stripe) * blocks;
  const uint count =
      (uint)min((long)blocks, (width + block_columns - 1) / block_columns - first_block);

  local ulong* const table = tables + item;
  for (uint i = 0; i < table_words_per_item; ++i) table[i * items] = 0;
  for (long row = word * 64; row < min(height, word * 64 + 64); ++row) {
    table[a[row] % 16 * items] |= 1UL << row % 64;
    table[(16 + a[row] / 16) * items] |= 1UL << row % 64;
  }

  ulong2 edge = edges[word];
  for (uint turn = 0; turn < count + items - 1; ++turn) {
    if (turn - item < count) {
      const long block = first_block + turn - item;
      uint2 steps = item == 0 ? row_steps[block] : passed[turn % 2 * items + item];
      steps = fill_block(table, items, b + block * block_columns, width - block * block_columns,
                         &edge, steps);
      if (item + 1 == items) {
        row_steps[block] = steps;
      } else {
        passed[(turn + 1) % 2 * items + item + 1] = steps;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
  edges[word] = edge;
}
