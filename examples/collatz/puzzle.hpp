// collatz: count the steps that each number takes to reach 1. The counts must be exact. Neighbours
// take very different numbers of steps, so it is an exercise in balancing load.
//
// Students get a copy of this file, so everything in it is inline.
#pragma once

#include <cstdint>

#include "puzzler/fields.hpp"

namespace puzzler::collatz {

struct Input {
  List<std::uint32_t> starts;
  Fields fields() { return {{"starts", &starts}}; }
};

struct Output {
  List<std::uint32_t> steps;
  Fields fields() { return {{"steps", &steps}}; }
};

}  // namespace puzzler::collatz
