// heat_world: n steps of diffusion on an n x n plate with insulators and cells of fixed
// temperature. That is n^3 updates. The root-mean-square error must be small. See
// docs/puzzles/heat_world.md.
#pragma once

#include <cstdint>

#include "puzzler/fields.hpp"

namespace puzzler::heat_world {

/// The bits of a cell's kind. A cell with either is inert.
inline constexpr std::uint32_t held = 1;
inline constexpr std::uint32_t insulator = 2;
inline constexpr std::uint32_t inert = held | insulator;

struct Input {
  std::uint32_t n;
  float rate;
  List<std::uint32_t> kinds;
  List<float> heat;
  Fields fields() { return {{"n", &n}, {"rate", &rate}, {"kinds", &kinds}, {"heat", &heat}}; }
};

struct Output {
  List<float> heat;
  Fields fields() { return {{"heat", &heat}}; }
};

}  // namespace puzzler::heat_world
