// What both engines share: the graph made compact, where walks start, and the final ranking.
#pragma once

#include "puzzler/random.hpp"
#include "puzzles/random_walk/puzzle.hpp"

namespace puzzler::random_walk {

/// A walk's speed is that of the cache that holds the edges.
struct Graph {
  explicit Graph(const Input& input);

  /// If every vertex has the same degree and there are fewer than 2^32 edges, that degree; else 0.
  std::uint32_t degree = 0;
  /// The targets in 16 bits; empty if they do not fit or it would not pay.
  List<std::uint16_t> narrow;
};

/// The generator's two outputs for each walk, with the second reduced to a vertex.
class Starts {
 public:
  explicit Starts(const Input& input) : random_(input.seed), vertices_(input.labels.size()) {}

  /// Of `count` walks from `first`, which is no earlier than where the last call ended.
  List<std::uint32_t> take(std::uint64_t first, std::uint64_t count);

 private:
  Random random_;
  std::uint32_t vertices_;
  std::uint64_t next_ = 0;
};

Output rank_by_visits(const List<std::uint32_t>& visits);

}  // namespace puzzler::random_walk
