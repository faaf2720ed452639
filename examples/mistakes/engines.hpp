// Every engine here solves random_projection with exactly one fault, marked MISTAKE.
// docs/debugging.md lists what puzzler says about each.
#pragma once

#include "puzzler/opencl.hpp"
#include "puzzles/random_projection/puzzle.hpp"

namespace mistakes {

using namespace puzzler;
using namespace puzzler::random_projection;

/// The buffers that most of the engines need.
struct Buffers {
  Buffers(const Input& input, Device& device, const Draws& draws)
      : vector(device.upload("vector", draws.vector, Access::read_only)),
        keys(device.upload("keys", draws.keys, Access::read_only)),
        totals(device.allocate<std::uint64_t>("totals", input.n)) {}
  Buffers(const Input& input, Device& device) : Buffers(input, device, draw(input)) {}

  Buffer<std::uint8_t> vector;
  Buffer<std::uint32_t> keys;
  Buffer<std::uint64_t> totals;
};

}  // namespace mistakes
