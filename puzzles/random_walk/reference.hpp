// The definition of random_walk, written plainly.
#pragma once

#include <algorithm>

#include "puzzler/log.hpp"
#include "puzzler/random.hpp"
#include "puzzles/random_walk/puzzle.hpp"

namespace puzzler::random_walk::plain {

inline Output solve(const Input& input) {
  List<std::uint32_t> visits = input.visits;
  Random random(input.seed);
  for (std::uint32_t walk = 0; walk < input.walks; ++walk) {
    std::uint32_t stream = random.next();
    std::uint32_t vertex = random.next() % visits.size();
    for (std::uint32_t step = 0; step < input.steps; ++step) {
      ++visits[vertex];
      const std::span targets = input.targets[vertex];
      vertex = targets[stream % targets.size()];
      stream = 1664525 * stream + 1013904223;
    }
    if (walk % 64 == 0) report_progress(walk, input.walks);
  }

  Output output{{}, input.labels};
  std::sort(output.labels.begin(), output.labels.end(), [&](std::uint32_t a, std::uint32_t b) {
    return std::pair(visits[a], a) > std::pair(visits[b], b);
  });
  for (const std::uint32_t label : output.labels) output.visits.push_back(visits[label]);
  return output;
}

}  // namespace puzzler::random_walk::plain
