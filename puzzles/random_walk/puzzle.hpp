// random_walk: pseudo-random walks on a directed multigraph, with the vertices ranked by their
// visits. That is walks * steps moves, each a load that depends on the last. The answer must be
// exact. See docs/puzzles/random_walk.md.
#pragma once

#include <cstdint>

#include "puzzler/fields.hpp"

namespace puzzler::random_walk {

struct Input {
  std::uint32_t seed;
  std::uint32_t walks;
  std::uint32_t steps;
  /// These three have an item for each vertex. Its label is its index.
  List<std::uint32_t> labels;
  Lists targets;
  List<std::uint32_t> visits;  ///< Before the first walk.
  Fields fields() {
    return {{"seed", &seed},
            {"walks", &walks},
            {"steps", &steps},
            {"vertices", Columns{{"label", &labels}, {"targets", &targets}, {"visits", &visits}}}};
  }
};

/// Most visits first; and among equals, the largest label first.
struct Output {
  List<std::uint32_t> visits;
  List<std::uint32_t> labels;
  Fields fields() { return {{"tally", Columns{{"visits", &visits}, {"label", &labels}}}}; }
};

}  // namespace puzzler::random_walk
