// ising. Clusters are trees in which every site points to an earlier one, so that the root is the
// smallest. `spin`, `right` and `down` are the states of puzzles/ising/puzzle.hpp's hashes.
//
// A row of a tile is a word of spins: word w * n + y holds the sites from
// (32 w, y) on. A site's *label* is the place of its root within the tile. Only the sites on a
// tile's rim, and their roots, have `parents`, through which the tiles are joined.

#include "ising_shared.h"
#include "portable.cl"

// The rows of a tile's trees start in different banks.
#define PITCH (tile_width + 1)

// The hash but for its last step, which keeps the top bits.
uint stir(uint state, uint site) {
  uint z = 2654435761U * rotate(state + 2246822519U * site, 13U);
  z = 2246822519U * (z ^ z >> 15);
  return 3266489917U * (z ^ z >> 13);
}

uint hash(uint state, uint site) {
  const uint z = stir(state, site);
  return z ^ z >> 16;
}

// Keys are in the order of their sites. `parents` holds keys, column by column, since most of the
// sites on rims are in columns.
uint key_of(uint x, uint y) { return y << 16 | x; }
uint global_index(uint key, uint n) { return (key & 0xffff) * n + (key >> 16); }
uint local_index(uint place, uint n) { return place; }

// If another item moves a root first, what that item pointed it to is joined in turn. It returns
// the root that it moved, or else some site that has been a root.
#define DEFINE_JOIN(space)                                                    \
  uint join_##space(space uint* parents, uint n, uint a, uint b) {            \
    while (a != b) {                                                          \
      const uint above_a = SHARED_LOAD(space, parents + space##_index(a, n)); \
      const uint above_b = SHARED_LOAD(space, parents + space##_index(b, n)); \
      if (above_a != a || above_b != b) {                                     \
        a = above_a;                                                          \
        b = above_b;                                                          \
        continue;                                                             \
      }                                                                       \
      const uint later = max(a, b);                                           \
      b = min(a, b);                                                          \
      a = atomic_min(parents + space##_index(later, n), b);                   \
      if (a == later) break;                                                  \
    }                                                                         \
    return a;                                                                 \
  }
DEFINE_JOIN(local)
DEFINE_JOIN(global)

#include "ising_tile.cl"

uint spin_at(global const uint* spins, uint n, uint x, uint y) {
  return spins[x / tile_width * n + y] >> x % tile_width & 1;
}

// A row of items for the top edge of each row of tiles, and then for each left edge.
kernel void join_tiles(LaunchRange range, uint right, uint down, uint cutoff,
                       global const uint* restrict spins, global uint* restrict parents) {
  if (!in_range(range)) return;
  const uint n = (uint)item_count(range, 0);
  const uint tops = (n + tile_height - 1) / tile_height;
  const uint along = (uint)item_index(range, 0);
  const uint edge = (uint)item_index(range, 1);
  const bool is_top = edge < tops;
  const uint line = is_top ? edge * tile_height : (edge - tops) * tile_width;
  const uint before = (line == 0 ? n : line) - 1;
  const uint x = is_top ? along : line;
  const uint y = is_top ? line : along;
  const uint other_x = is_top ? along : before;
  const uint other_y = is_top ? before : along;
  if (spin_at(spins, n, x, y) == spin_at(spins, n, other_x, other_y) &&
      hash(is_top ? down : right, other_y * n + other_x) < cutoff) {
    join_global(parents, n, key_of(x, y), key_of(other_x, other_y));
  }
}
