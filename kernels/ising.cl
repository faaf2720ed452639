// ising. Clusters are trees in which every site points to an earlier one, so that the root is the
// smallest. `spin`, `right` and `down` are the states of puzzles/ising/puzzle.hpp's hashes.

#include "shared_load.cl"

#define SIDE 32
#define NO_SITE 2

uint hash(uint state, uint site) {
  uint z = 2654435761U * rotate(state + 2246822519U * site, 13U);
  z = 2246822519U * (z ^ z >> 15);
  z = 3266489917U * (z ^ z >> 13);
  return z ^ z >> 16;
}

// If another item moves a root first, what that item pointed it to is joined in turn.
#define DEFINE_JOIN(space)                                  \
  void join_##space(space uint* parents, uint a, uint b) {  \
    while (a != b) {                                        \
      const uint above_a = SHARED_LOAD(space, parents + a); \
      const uint above_b = SHARED_LOAD(space, parents + b); \
      if (above_a != a || above_b != b) {                   \
        a = above_a;                                        \
        b = above_b;                                        \
        continue;                                           \
      }                                                     \
      const uint later = max(a, b);                         \
      b = min(a, b);                                        \
      a = atomic_min(parents + later, b);                   \
      if (a == later) return;                               \
    }                                                       \
  }

DEFINE_JOIN(local)
DEFINE_JOIN(global)

// Counts and flips the clusters of the step before `step`, and then joins sites within the tile.
kernel void label_tiles(LaunchRange range, uint n, uint step, uint spin, uint right, uint down,
                        uint cutoff, global const uint* restrict last_parents,
                        global uchar* restrict spins, global uint* restrict parents,
                        global uint* restrict components) {
  local uint trees[SIDE * SIDE];
  local uchar tile[SIDE * SIDE];
  local uchar bonds[SIDE * SIDE];  // 1 to the left, and 2 upwards.
  local uint roots;
  const uint left = (uint)group_index(range, 0) * SIDE;
  const uint top = (uint)group_index(range, 1) * SIDE;
  const uint corner = top * n + left;
  const uint item = get_local_id(0);
  const uint items = get_local_size(0);
  if (item == 0) roots = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  uint own_roots = 0;
  for (uint i = item; i < SIDE * SIDE; i += items) {
    const uint site = corner + i / SIDE * n + i % SIDE;
    uchar value = NO_SITE;
    if (left + i % SIDE < n && top + i / SIDE < n) {
      if (step == 0) {
        value = hash(spin, site) % 2;
      } else {
        uint root = last_parents[site];
        value = spins[site];
        own_roots += root == site;
        for (uint above; (above = last_parents[root]) != root;) root = above;
        value ^= hash(spin, root) >> 31;
      }
      spins[site] = value;
    }
    tile[i] = value;
  }
  if (own_roots != 0) atomic_add(&roots, own_roots);
  barrier(CLK_LOCAL_MEM_FENCE);

  if (item == 0 && step > 0) atomic_add(components + step - 1, roots);
  for (uint i = item; i < SIDE * SIDE; i += items) {
    const uint site = corner + i / SIDE * n + i % SIDE;
    const uchar value = tile[i];
    const bool to_left =
        value != NO_SITE && i % SIDE > 0 && tile[i - 1] == value && hash(right, site - 1) < cutoff;
    const bool upwards =
        value != NO_SITE && i >= SIDE && tile[i - SIDE] == value && hash(down, site - n) < cutoff;
    trees[i] = upwards ? i - SIDE : to_left ? i - 1 : i;
    bonds[i] = (uchar)to_left | (uchar)upwards << 1;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // A site with both bonds has used one. The other is not needed if it closes a square.
  for (uint i = item; i < SIDE * SIDE; i += items) {
    if (bonds[i] == 3 && (bonds[i - 1] < 2 || bonds[i - SIDE] % 2 == 0))
      join_local(trees, i - SIDE, i - 1);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint i = item; i < SIDE * SIDE; i += items) {
    uint root = trees[i];
    for (uint above; (above = trees[root]) != root;) root = above;
    if (tile[i] != NO_SITE)
      parents[corner + i / SIDE * n + i % SIDE] = corner + root / SIDE * n + root % SIDE;
  }
}

// An item for each site on the top edge of a tile, and then for each on the left edge.
kernel void join_tiles(LaunchRange range, uint right, uint down, uint cutoff,
                       global const uchar* spins, global uint* parents) {
  if (!in_range(range)) return;
  const uint n = (uint)item_count(range, 0);
  const uint tiles = (uint)item_count(range, 1) / 2;
  const uint along = (uint)item_index(range, 0);
  const bool is_top = item_index(range, 1) < tiles;
  const uint line = ((uint)item_index(range, 1) - (is_top ? 0 : tiles)) * SIDE;
  const uint before = (line == 0 ? n : line) - 1;
  const uint site = is_top ? line * n + along : along * n + line;
  const uint other = is_top ? before * n + along : along * n + before;
  if (spins[site] == spins[other] && hash(is_top ? down : right, other) < cutoff) {
    join_global(parents, site, other);
  }
}
