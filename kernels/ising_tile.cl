// The work of ising.cl within one tile.

typedef struct {
  uint n;
  uint corner;  // The first site.
  uint width;
  uint height;
} Tile;

uint site_of(Tile tile, uint place) { return tile.corner + place / PITCH * tile.n + place % PITCH; }

uint rim_length(Tile tile) { return 2 * (tile.height + tile.width); }

// The place of site i of the rim. The corners come twice.
uint on_rim(Tile tile, uint i) {
  const uint along = i / 2;
  return along < tile.height ? along * PITCH + i % 2 * (tile.width - 1)
                             : i % 2 * (tile.height - 1) * PITCH + along - tile.height;
}

// Labels are stored column by column, so that neighbouring items read neighbouring ones.
uint label_index(uint x, uint y) { return x * HEIGHT + y; }

// Gives the root of a site on the rim the flip of its whole cluster, marked with a 2. Returns 1 the
// first time that a root proves not to be the cluster's.
uint follow_rim(Tile tile, uint place, uint spin, global const ushort* labels,
                global const uint* parents, local uint* flips) {
  const uint label = labels[label_index(place % PITCH, place / PITCH)];
  const uint own = site_of(tile, label);
  uint root = own;
  for (uint above; (above = parents[root]) != root;) root = above;
  return root != own && atomic_xchg(flips + label, 2 | stir(spin, root) >> 31) < 2;
}

// Points each site of row y to the start of its run, and that to the first site above that the run
// is bonded to. Returns the runs' other bonds upwards.
uint plant_row(local uint* trees, uint y, uint lefts, uint ups) {
  // An addition's carries run along each run from its first bond upwards.
  const uint passing = lefts >> 1;
  const uint starting = ups & passing;
  const uint later = (starting + passing) ^ starting ^ passing;
  uint start = 0;
  UNROLL_ON_GPU
  for (uint x = 0; x < WIDTH; ++x) {
    const uint place = y * PITCH + x;
    if ((lefts & 1U << x) == 0) start = place;
    trees[place] = start;
    if ((ups & ~later & 1U << x) != 0) trees[start] = place - PITCH;
  }
  return ups & later;
}

// Every item doubles its sites' pointers until they reach roots, and so shortens the others' paths.
// Returns how many of the row's places are roots.
uint flatten_row(local uint* trees, uint y, global ushort* labels) {
  uint above[WIDTH];
  UNROLL_ON_GPU
  for (uint x = 0; x < WIDTH; ++x) above[x] = SHARED_LOAD(local, trees + y * PITCH + x);
  for (uint moved = 1; moved != 0;) {
    moved = 0;
    UNROLL_ON_GPU
    for (uint x = 0; x < WIDTH; ++x) {
      const uint next = SHARED_LOAD(local, trees + above[x]);
      moved |= next ^ above[x];
      above[x] = next;
    }
    UNROLL_ON_GPU
    for (uint x = 0; x < WIDTH; ++x) SHARED_STORE(local, trees + y * PITCH + x, above[x]);
  }
  uint roots = 0;
  UNROLL_ON_GPU
  for (uint x = 0; x < WIDTH; ++x) {
    labels[label_index(x, y)] = above[x];
    roots += above[x] == y * PITCH + x;
  }
  return roots;
}

// Flips the clusters of the step before `step`, and then labels the tile. components[s] gains the
// tile's roots in step s, and loses those that were joined to others in the next.
kernel void label_tiles(LaunchRange range, uint n, uint step, uint spin, uint right, uint down,
                        uint cutoff, global const uint* restrict last_parents,
                        global uint* restrict all_spins, global ushort* restrict all_labels,
                        global uint* restrict parents, global uint* restrict components) {
  local uint trees[HEIGHT * PITCH];  // Before that, each root's flip.
  local uint rows[HEIGHT];
  local uint lefts[HEIGHT];
  local uint ups[HEIGHT];
  local uint clashes[HEIGHT];
  local uint counts[2];
  const uint column = (uint)group_index(range, 0);
  const uint top = (uint)group_index(range, 1) * HEIGHT;
  const Tile tile = {n, top * n + column * WIDTH, min(n - column * WIDTH, (uint)WIDTH),
                     min(n - top, (uint)HEIGHT)};
  global uint* const spins = all_spins + column * n + top;
  global ushort* const labels =
      all_labels + (group_count(range, 0) * top + column * HEIGHT) * WIDTH;

  FOR_SHARE(i, 2) counts[i] = 0;
  FOR_SHARE(y, tile.height) {
    UNROLL_ON_GPU
    for (uint x = 0; x < WIDTH; ++x)
      trees[y * PITCH + x] = stir(spin, tile.corner + y * n + x) >> 31;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  uint joined = 0;
  FOR_SHARE(i, step == 0 ? 0 : rim_length(tile)) {
    joined += follow_rim(tile, on_rim(tile, i), spin, labels, last_parents, trees);
  }
  atomic_add(counts, joined);
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_SHARE(y, tile.height) {
    uint word = 0;
    if (step == 0) {
      for (uint x = 0; x < WIDTH; ++x) word |= hash(spin, tile.corner + y * n + x) % 2 << x;
    } else {
      word = spins[y];
      UNROLL_ON_GPU
      for (uint x = 0; x < WIDTH; ++x) word ^= trees[labels[label_index(x, y)]] % 2 << x;
    }
    rows[y] = spins[y] = word;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  FOR_SHARE(y, tile.height) {
    const uint first = tile.corner + y * n;
    const uint inside = ~0U >> (WIDTH - tile.width);
    const uint as_left = ~(rows[y] ^ rows[y] << 1) & inside & ~1U;
    const uint as_above = y == 0 ? 0 : ~(rows[y] ^ rows[y - 1]) & inside;
    lefts[y] = draw_bonds(right, first - 1, cutoff) & as_left;
    ups[y] = draw_bonds(down, first - n, cutoff) & as_above;
    clashes[y] = plant_row(trees, y, lefts[y], ups[y]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_SHARE(y, tile.height) {
    // A bond that closes a square is not needed.
    for (uint todo = y == 0 ? 0 : clashes[y] & ~(ups[y] << 1 & lefts[y - 1]); todo != 0;) {
      const uint x = 31 - clz(todo);
      todo ^= 1U << x;
      join_local(trees, y * PITCH + x, (y - 1) * PITCH + x);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_SHARE(y, tile.height)
  atomic_add(counts + 1, flatten_row(trees, y, labels) - (WIDTH - tile.width));
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_SHARE(i, rim_length(tile)) {
    const uint root = site_of(tile, trees[on_rim(tile, i)]);
    SHARED_STORE(global, parents + site_of(tile, on_rim(tile, i)), root);
    SHARED_STORE(global, parents + root, root);
  }
  if (get_local_id(0) == 0) {
    if (step > 0) atomic_sub(components + step - 1, counts[0]);
    if (step < n) atomic_add(components + step, counts[1]);
  }
}
