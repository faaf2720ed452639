// The definition of heat_world, written plainly.
#pragma once

#include <algorithm>

#include "puzzler/log.hpp"
#include "puzzles/heat_world/puzzle.hpp"

namespace puzzler::heat_world::plain {

inline Output solve(const Input& input) {
  const std::size_t n = input.n;
  const float rate = input.rate;
  const float keep = 1 - rate / 4;
  List<float> heat = input.heat;
  List<float> next = heat;
  for (std::size_t step = 0; step < n; ++step) {
    for (std::size_t cell = 0; cell < n * n; ++cell) {
      if ((input.kinds[cell] & inert) != 0) continue;
      float sum = keep * heat[cell];
      float weight = keep;
      for (const std::size_t neighbour : {cell - n, cell + n, cell - 1, cell + 1}) {
        if ((input.kinds[neighbour] & insulator) != 0) continue;
        sum += rate * heat[neighbour];
        weight += rate;
      }
      next[cell] = std::clamp(sum / weight, -1.0F, 1.0F);
    }
    heat.swap(next);
    report_progress(step + 1, n);
  }
  return {std::move(heat)};
}

}  // namespace puzzler::heat_world::plain
