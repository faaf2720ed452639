// The definition of collatz, written plainly. `puzzler new` makes it a student's first engine.
#pragma once

#include "puzzle.hpp"

namespace puzzler::collatz::plain {

inline Output solve(const Input& input) {
  Output output;
  for (const std::uint32_t start : input.starts) {
    std::uint32_t steps = 0;
    for (std::uint64_t x = start; x != 1; ++steps) x = x % 2 == 0 ? x / 2 : 3 * x + 1;
    output.steps.push_back(steps);
  }
  return output;
}

}  // namespace puzzler::collatz::plain
