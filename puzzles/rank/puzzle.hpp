// rank: iterate a PageRank-like score over a directed multigraph until a step changes it by at most
// epsilon. A step is linear in the graph. See docs/puzzles/rank.md.
#pragma once

#include <cstdint>

#include "puzzler/fields.hpp"

namespace puzzler::rank {

struct Input {
  /// For each vertex, the targets of its edges.
  Lists links;
  float epsilon;
  Fields fields() { return {{"links", &links}, {"epsilon", &epsilon}}; }
};

struct Output {
  List<float> scores;
  Fields fields() { return {{"scores", &scores}}; }
};

/// Refuses an input that never settles, as its iteration shows that.
class Patience {
 public:
  explicit Patience(float epsilon) : epsilon_(epsilon) {}

  /// Call after each step that was too long. `scores` gives the current ones, and is seldom called.
  /// To call it less often, give a number of `steps` that is a fixed power of two.
  template <class Scores>
  void note_step(float distance, const Scores& scores, std::uint32_t steps = 1) {
    // Scores that repeat have steps of the same length.
    if (distance == saved_distance_ && scores() == saved_)
      refuse("the scores go round in a cycle", distance);
    steps_ += steps;
    if (steps_ == most_steps) refuse("the scores have not settled", distance);
    if (steps_ >= 64 && (steps_ & (steps_ - 1)) == 0) {
      saved_ = scores();
      saved_distance_ = distance;
    }
  }

 private:
  static constexpr std::uint32_t most_steps = 1 << 20;

  [[noreturn]] void refuse(std::string_view reason, float distance) const;

  float epsilon_;
  std::uint32_t steps_ = 0;
  float saved_distance_ = -1;
  List<float> saved_;
};

}  // namespace puzzler::rank
