// The panel kernels of decompose.cl.
//
// Column j of the panel has a *probe*: its dot product with a row, as that was when the panel
// began, is the row's entry in column j once the earlier columns are eliminated. So finding a pivot
// changes only the later probes, and no row is touched but those above the first that will do.

#define QUADS (panel_words / 4)
// So many rows wait in local memory. One of them is nearly always the next pivot.
#define NEAR (panel_width + 16)

typedef struct {
  uint4 quads[QUADS];
} Row;

Row panel_row(global const uint* matrix, uint pitch, uint row, uint column) {
  return *(global const Row*)(matrix + ((ulong)row * pitch + column) / 4);
}

uint probe_row(Row row, Row probe) {
  uint4 sums = 0;
#pragma unroll
  for (uint i = 0; i < QUADS; ++i) {
    const uint4 a = row.quads[i];
    const uint4 b = probe.quads[i];
    sums = (uint4)(add_dot(a.x, b.x, sums.x), add_dot(a.y, b.y, sums.y), add_dot(a.z, b.z, sums.z),
                   add_dot(a.w, b.w, sums.w));
  }
  return modulo_7(sums.x + sums.y + sums.z + sums.w);
}

// Each quad of the probes has its own array, which avoids bank conflicts.
Row get_probe(local const uint4* probes, uint j) {
  const Row probe = {{probes[j], probes[panel_width + j], probes[2 * panel_width + j],
                      probes[3 * panel_width + j]}};
  return probe;
}

uint4 unit_quad(uint quad, uint j) {
  const uint word = j / 4 - 4 * quad;
  const uint one = 1U << j % 4 * 8;
  return (uint4)(word == 0 ? one : 0, word == 1 ? one : 0, word == 2 ? one : 0,
                 word == 3 ? one : 0);
}

// One group. Every item searches the near rows for itself, which saves it waiting for the others.
kernel void find_pivots(global const uint* restrict matrix, uint pitch, uint n,
                        global uint* restrict order, uint column, global uint4* restrict all_probes,
                        global uint* restrict places) {
  local uint4 probes[QUADS * panel_width];
  local Row near[NEAR];
  local uint numbers[NEAR];  // This part of `order`.
  local uint slots[NEAR];    // Where each place's row is in `near`.
  local uint far_pivots[panel_width];
  const uint top = places[NEXT_TOP];
  const uint count = min(n - top, (uint)NEAR);
  FOR_SHARE (i, count) {
    numbers[i] = order[top + i];
    near[i] = panel_row(matrix, pitch, numbers[i], column);
    slots[i] = i;
  }
  FOR_SHARE (i, QUADS * panel_width) probes[i] = unit_quad(i / panel_width, i % panel_width);
  FOR_SHARE (j, panel_width) far_pivots[j] = places[j] = NO_PIVOT;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  uint done = 0;
  for (uint j = 0; j < panel_width && done < count;) {
    const Row own = get_probe(probes, j);
    Row row = own;
    uint pivot = 0;
    uint found = done;
    for (; found < count; ++found) {
      row = near[slots[found]];
      if ((pivot = probe_row(row, own)) != 0) break;
    }
    for (uint place = top + count + get_local_id(0);
         pivot == 0 && place < n && place < SHARED_LOAD(local, far_pivots + j);
         place += get_local_size(0)) {
      if (probe_row(panel_row(matrix, pitch, order[place], column), own) != 0)
        atomic_min(far_pivots + j, place);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    const uint far = pivot == 0 ? far_pivots[j] : NO_PIVOT;
    const uint multiplier = 7 - inverse(pivot);
    FOR_SHARE (later, pivot == 0 ? 0 : panel_width) {
      if (later <= j) continue;
      const Row probe = get_probe(probes, later);
      const uint multiple = modulo_7(probe_row(row, probe) * multiplier);
#pragma unroll
      for (uint i = 0; i < QUADS; ++i) {
        if (16 * i <= j)
          probes[i * panel_width + later] = quad_modulo_7(probe.quads[i] + multiple * own.quads[i]);
      }
    }
    // The last item, which on a GPU has no probe, makes the exchange. A far pivot is only brought
    // near, and the column is searched again.
    const bool is_far = far != NO_PIVOT;
    if (get_local_id(0) + 1 == get_local_size(0)) {
      const uint displaced = numbers[done];
      if (pivot != 0) {
        numbers[done] = numbers[found];
        numbers[found] = displaced;
        slots[found] = slots[done];
        places[j] = top + done;
      } else if (is_far) {
        numbers[done] = order[far];
        order[far] = displaced;
        near[slots[done]] = panel_row(matrix, pitch, numbers[done], column);
      }
    }
    done += pivot != 0;
    j += !is_far;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }

  FOR_SHARE (i, QUADS * panel_width)
    all_probes[i % panel_width * QUADS + i / panel_width] = probes[i];
  FOR_SHARE (i, count) order[top + i] = numbers[i];
  if (get_local_id(0) == 0) {
    places[TOP] = top;
    places[NEXT_TOP] = top + done;
  }
}

// Each row's entries as the pivots were found, negated. Word w of place i is at w * pitch + i.
kernel void find_multipliers(LaunchRange range, global const uint* restrict matrix, uint pitch,
                             global const uint* restrict order, uint first_row, uint column,
                             global const Row* restrict probes, global const uint* restrict places,
                             global uint* restrict lower) {
  const ulong place = first_row + item_index(range, 0);
  if (!in_range(range) || place < places[TOP]) return;
  const Row row = panel_row(matrix, pitch, order[place], column);
  const uint word = (uint)item_index(range, 1);
  uint negated = 0;
#pragma unroll
  for (uint i = 0; i < 4; ++i) negated |= (7 - probe_row(row, probes[4 * word + i])) << 8 * i;
  lower[(ulong)word * pitch + place] = bytes_modulo_7(negated);
}

// Each item takes one column of the pivot rows to its final values, and adds them to its sum.
kernel void finish_rows(LaunchRange range, global const uint* restrict matrix, uint pitch, uint n,
                        global const uint* restrict order, uint first_column,
                        global const uint* restrict places, global const uint* restrict lower,
                        global uint* restrict upper, global ulong* restrict sums) {
  local uint multipliers[panel_width * panel_words];
  local uint rows[panel_width];
  FOR_SHARE (i, panel_width * panel_words) {
    const uint place = places[i % panel_width];
    multipliers[i % panel_width * panel_words + i / panel_width] =
        place == NO_PIVOT ? 0 : lower[(ulong)(i / panel_width) * pitch + place];
    if (i < panel_width) rows[i] = place == NO_PIVOT ? 0 : order[place];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (!in_range(range)) return;

  const ulong column = first_column + item_index(range, 0);
  uint entries[panel_width];
  UNROLL_ON_GPU
  for (uint j = 0; j < panel_width; ++j)
    entries[j] = ((global const uchar*)matrix)[(ulong)rows[j] * pitch + column];
  uint done[panel_words] = {0};
  ulong sum = 0;
  UNROLL_ON_GPU
  for (uint j = 0; j < panel_width; ++j) {
    uint value = entries[j];
    UNROLL_ON_GPU
    for (uint i = 0; i < panel_words; ++i) {
      if (4 * i < j) value = add_dot(done[i], multipliers[j * panel_words + i], value);
    }
    // The pivot itself was negated too. A column without one has 0, which gives 0.
    const uint scale = inverse(multipliers[j * panel_words + j / 4] >> j % 4 * 8 & 7);
    value = modulo_7(modulo_7(value) * scale * 6);
    done[j / 4] |= value << j % 4 * 8;
    sum += value * (column * n + places[j]);
  }
  UNROLL_ON_GPU
  for (uint i = 0; i < panel_words; ++i) upper[(ulong)i * pitch + column] = done[i];
  sums[column] += sum;
}
