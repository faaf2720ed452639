// The work of ising.cl within one tile.

typedef struct {
  uint n;
  uint left;
  uint top;
  uint width;
  uint height;
} Tile;

uint key_in(Tile tile, uint place) {
  return key_of(tile.left + place % PITCH, tile.top + place / PITCH);
}

uint rim_length(Tile tile) { return 2 * (tile.height + tile.width); }

// The place of site i of the rim. The corners come twice.
uint on_rim(Tile tile, uint i) {
  const uint along = i / 2;
  return along < tile.height ? along * PITCH + i % 2 * (tile.width - 1)
                             : i % 2 * (tile.height - 1) * PITCH + along - tile.height;
}

// Labels are stored column by column, so that neighbouring items read neighbouring ones.
uint label_index(uint x, uint y) { return x * tile_height + y; }

// Gives the root of a site on the rim the flip of its whole cluster, marked with a 2. Returns true
// the first time that a root proves not to be the cluster's.
bool follow_rim(Tile tile, uint place, uint spin, global const ushort* labels,
                global const uint* parents, local uint* flips) {
  const uint label = labels[label_index(place % PITCH, place / PITCH)];
  const uint own = key_in(tile, label);
  uint root = own;
  for (uint above; (above = parents[global_index(root, tile.n)]) != root;) root = above;
  const uint site = (root >> 16) * tile.n + (root & 0xffff);
  return root != own && atomic_xchg(flips + label, 2 | stir(spin, site) >> 31) < 2;
}

// The byte of row y that holds site x.
local uchar* piece_of(local uint* rows, uint x, uint y) {
  return (local uchar*)(rows + y) + x / sites_per_item;
}

// The spins from (x, y) on, after the last step's flips.
uint flipped(uint word, uint x, uint y, global const ushort* labels, local const uint* flips) {
  uint piece = word >> x;
  UNROLL_ON_GPU
  for (uint i = 0; i < sites_per_item; ++i) piece ^= flips[labels[label_index(x + i, y)]] % 2 << i;
  return piece;
}

// Bit i says whether site `first` + i draws a bond.
uint draw_bonds(uint state, uint first, uint cutoff) {
  uint bonds = 0;
  // The hash's last step matters only if its top half is the cutoff's.
  UNROLL_ON_GPU
  for (uint i = 0; i < sites_per_item; ++i)
    bonds |= (stir(state, first + i) ^ cutoff >> 16) < cutoff ? 1U << i : 0;
  return bonds;
}

// Points each site to the one above if they are bonded; and otherwise along its row, to the same
// place as the site on its left if they are bonded.
void plant(local uint* trees, uint x, uint y, uint lefts, uint ups) {
  const uint first = y * PITCH + x;
  uint target = first - 1;
  UNROLL_ON_GPU
  for (uint i = 0; i < sites_per_item; ++i) {
    if ((lefts >> x & 1U << i) == 0) target = first + i;
    if ((ups >> x & 1U << i) != 0) target = first + i - PITCH;
    trees[first + i] = target;
  }
}

// Every item doubles its sites' pointers until they reach roots, and so shortens the others' paths.
void flatten(local uint* trees, uint first) {
  uint above[sites_per_item];
  UNROLL_ON_GPU
  for (uint i = 0; i < sites_per_item; ++i) above[i] = SHARED_LOAD(local, trees + first + i);
  for (uint moved = 1; moved != 0;) {
    moved = 0;
    UNROLL_ON_GPU
    for (uint i = 0; i < sites_per_item; ++i) {
      const uint next = SHARED_LOAD(local, trees + above[i]);
      moved |= next ^ above[i];
      above[i] = next;
    }
    UNROLL_ON_GPU
    for (uint i = 0; i < sites_per_item; ++i) {
      // Whichever value another item sees, it leads to the same root.
      SHARED_STORE(local, trees + first + i, above[i]);  // puzzler: ignore race
    }
  }
}

// Points a site that was a root before the joins straight to its root.
void shorten(local uint* trees, uint site) {
  uint root = site;
  for (uint above; (above = SHARED_LOAD(local, trees + root)) != root;) root = above;
  SHARED_STORE(local, trees + site, root);  // puzzler: ignore race
}

// After that, no site is more than two steps from its root.
uint root_of(local const uint* trees, uint site) { return trees[trees[site]]; }

// Returns how many of the sites are roots.
uint store_labels(local const uint* trees, Tile tile, uint x, uint y, global ushort* labels) {
  uint count = 0;
  UNROLL_ON_GPU
  for (uint i = 0; i < sites_per_item; ++i) {
    const uint root = root_of(trees, y * PITCH + x + i);
    labels[label_index(x + i, y)] = root;
    count += root == y * PITCH + x + i && x + i < tile.width;
  }
  return count;
}

// A site with both bonds has been planted by one. The other must join two trees, unless it closes a
// square. Such sites are listed, so that the items can share them evenly.
void list_clashes(local const uint* lefts, local const uint* ups, uint x, uint y,
                  local ushort* clashes, local uint* count) {
  uint found = y == 0 ? 0 : ups[y] & lefts[y] & ~(ups[y] << 1 & lefts[y - 1]) & 255U << x;
  for (uint at = found == 0 ? 0 : atomic_add(count, popcount(found)); found != 0; ++at) {
    const uint bit = 31 - clz(found);
    found ^= 1U << bit;
    clashes[at] = y * PITCH + bit;
  }
}

// Shares the tile's pieces among the items. Each begins at site (x, y).
#define FOR_PIECES(x, y)                                                                  \
  for (uint piece = get_local_id(0), x, y;                                                \
       x = piece / tile_height * sites_per_item, y = piece % tile_height, x < tile_width; \
       piece += get_local_size(0))                                                        \
    if (y < tile.height)

enum { JOINED, CLASHES, ROOTS };

// Flips the clusters of the step before `step`, and then labels the tile. components[s] gains the
// tile's roots in step s, and in the next step loses those that were joined to others.
kernel void label_tiles(LaunchRange range, uint n, uint step, uint spin, uint right, uint down,
                        uint cutoff, global const uint* restrict last_parents,
                        global uint* restrict all_spins, global ushort* restrict all_labels,
                        global uint* restrict parents, global uint* restrict components) {
  local uint trees[tile_height * PITCH];  // Before that, each root's flip.
  local uint rows[tile_height];
  local uint lefts[tile_height];
  local uint ups[tile_height];
  local ushort clashes[tile_height * tile_width];
  local uint counts[3];
  const uint column = (uint)group_index(range, 0);
  const uint top = (uint)group_index(range, 1) * tile_height;
  const Tile tile = {n, column * tile_width, top, min(n - column * tile_width, (uint)tile_width),
                     min(n - top, (uint)tile_height)};
  global uint* const spins = all_spins + column * n + top;
  global ushort* const labels =
      all_labels + (group_count(range, 0) * top + column * tile_height) * tile_width;

  FOR_SHARE (i, 3) counts[i] = 0;
  FOR_PIECES (x, y) {
    const uint first = (top + y) * n + tile.left + x;
    UNROLL_ON_GPU
    for (uint i = 0; i < sites_per_item; ++i)
      trees[y * PITCH + x + i] = stir(spin, first + i) >> 31;
    *piece_of(lefts, x, y) = draw_bonds(right, first - 1, cutoff);
    *piece_of(ups, x, y) = draw_bonds(down, first - n, cutoff);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_SHARE (i, step == 0 ? 0 : rim_length(tile)) {
    if (follow_rim(tile, on_rim(tile, i), spin, labels, last_parents, trees))
      atomic_inc(counts + JOINED);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_PIECES (x, y) {
    uint bits = step == 0 ? 0 : flipped(spins[y], x, y, labels, trees);
    for (uint i = 0; i < sites_per_item && step == 0; ++i)
      bits |= hash(spin, (top + y) * n + tile.left + x + i) % 2 << i;
    *piece_of(rows, x, y) = bits;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  // Only neighbours with equal spins are bonded.
  FOR_SHARE (y, tile.height) {
    const uint inside = ~0U >> (tile_width - tile.width);
    spins[y] = rows[y];
    lefts[y] &= ~(rows[y] ^ rows[y] << 1) & inside & ~1U;
    ups[y] &= y == 0 ? 0 : ~(rows[y] ^ rows[y - 1]) & inside;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_PIECES (x, y) {
    plant(trees, x, y, lefts[y], ups[y]);
    list_clashes(lefts, ups, x, y, clashes, counts + CLASHES);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_PIECES (x, y) flatten(trees, y * PITCH + x);
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint joins = counts[CLASHES];
  FOR_SHARE (i, joins) clashes[i] = join_local(trees, n, clashes[i] - 1, clashes[i] - PITCH);
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_SHARE (i, joins) shorten(trees, clashes[i]);
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_PIECES (x, y) atomic_add(counts + ROOTS, store_labels(trees, tile, x, y, labels));
  FOR_SHARE (i, rim_length(tile)) {
    const uint own = key_in(tile, on_rim(tile, i));
    const uint root = key_in(tile, root_of(trees, on_rim(tile, i)));
    SHARED_STORE(global, parents + global_index(own, n), root);
    if (root != own) SHARED_STORE(global, parents + global_index(root, n), root);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    if (step > 0) atomic_sub(components + step - 1, counts[JOINED]);
    if (step < n) atomic_add(components + step, counts[ROOTS]);
  }
}
