// What decompose.cl does with a panel once it has the pivots.
//
// Column j of the panel has a *probe*: its dot product with a row, as that was when the panel
// began, is the row's entry in column j once the earlier columns are eliminated. So the search for
// pivots need not change any row.

typedef struct {
  uint4 quads[QUADS];
} Row;

Row panel_row(global const uint* matrix, uint pitch, uint row, uint column) {
  return *(global const Row*)(matrix + ((ulong)row * pitch + column) / 4);
}

uint probe_row(Row row, Row probe) {
  uint sum = 0;
#pragma unroll
  for (uint i = 0; i < QUADS; ++i) sum = add_dots(row.quads[i], probe.quads[i], sum);
  return modulo_7(sum);
}

// A row's entries as sixteen of the pivots were found, negated.
uint4 multipliers_of(Row row, global const Row* probes) {
  uint negated[4] = {0};
  UNROLL_ON_GPU
  for (uint i = 0; i < 16; ++i) negated[i / 4] |= (7 - probe_row(row, probes[i])) << i % 4 * 8;
  return (uint4)(bytes_modulo_7(negated[0]), bytes_modulo_7(negated[1]), bytes_modulo_7(negated[2]),
                 bytes_modulo_7(negated[3]));
}

// Subtracts the pending panels from one column of the pivot rows.
void catch_up(uint* entries, local const uint* rows, uint pending, global const uint4* lower,
              global const uint* upper, uint pitch) {
  for (uint quad = 0; quad < pending * QUADS; ++quad, upper += 4UL * pitch) {
    const uint4 above = (uint4)(upper[0], upper[pitch], upper[2 * pitch], upper[3 * pitch]);
    UNROLL_ON_GPU
    for (uint j = 0; j < panel_width; ++j)
      entries[j] = add_dots(above, lower[rows[j] * (batch_panels * QUADS) + quad], entries[j]);
  }
}

// The first `column_groups` groups have an item for each column from the panel's on. It takes that
// column of the pivot rows to its final values, and adds them to its sum. Each of the other groups
// finds a quad of the multipliers for some rows.
kernel void finish_panel(LaunchRange range, global const uint* restrict matrix, uint pitch, uint n,
                         global const uint* restrict order, uint first_row, uint first_column,
                         uint pending, uint column_groups, global const Row* restrict probes,
                         global const uint* restrict places, global uint4* restrict lower,
                         global uint* restrict upper, global ulong* restrict sums) {
  local uint4 multipliers[panel_width * QUADS];
  local uint rows[panel_width];
  const uint group = (uint)group_index(range, 0);
  FOR_SHARE (i, group < column_groups ? panel_width * QUADS : 0) {
    const uint j = i % panel_width;
    const uint quad = i / panel_width;
    const uint row = order[min(places[j], n - 1)];
    const uint4 found =
        multipliers_of(panel_row(matrix, pitch, row, first_column), probes + 16 * quad);
    multipliers[j * QUADS + quad] = places[j] == NO_PIVOT ? (uint4)0 : found;
    if (quad == 0) rows[j] = row;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  if (group >= column_groups) {
    const uint quad = (group - column_groups) % QUADS;
    const uint place =
        first_row + (group - column_groups) / QUADS * get_local_size(0) + get_local_id(0);
    if (place < places[NEXT_TOP] || place >= n) return;
    lower[(order[place] * batch_panels + pending) * QUADS + quad] =
        multipliers_of(panel_row(matrix, pitch, order[place], first_column), probes + 16 * quad);
    return;
  }

  const ulong column = first_column + item_index(range, 0);
  if (column >= pitch) return;
  uint entries[panel_width];
  UNROLL_ON_GPU
  for (uint j = 0; j < panel_width; ++j)
    entries[j] = ((global const uchar*)matrix)[(ulong)rows[j] * pitch + column];
  // The panel's own columns are up to date.
  if (column >= first_column + panel_width)
    catch_up(entries, rows, pending, lower, upper + column, pitch);

  local const uint* const words = (local const uint*)multipliers;
  uint done[panel_words] = {0};
  ulong sum = 0;
  UNROLL_ON_GPU
  for (uint j = 0; j < panel_width; ++j) {
    uint value = entries[j];
    UNROLL_ON_GPU
    for (uint i = 0; i < panel_words; ++i) {
      if (4 * i < j) value = add_dot(done[i], words[j * panel_words + i], value);
    }
    // The pivot itself was negated too. A column without one has 0, which gives 0.
    const uint scale = inverse(words[j * panel_words + j / 4] >> j % 4 * 8 & 7);
    value = modulo_7(modulo_7(value) * scale * 6);
    done[j / 4] |= value << j % 4 * 8;
    sum += value * (column * n + places[j]);
  }
  UNROLL_ON_GPU
  for (uint i = 0; i < panel_words; ++i)
    upper[(ulong)(pending * panel_words + i) * pitch + column] = done[i];
  sums[column] += sum;
}
