// The forecasts are fitted to the times that run/placement.cpp prints.
#include <algorithm>
#include <cmath>

#include "puzzler/engine.hpp"
#include "puzzles/heat_world/puzzle.hpp"

namespace puzzler::heat_world {
namespace {

/// About how many cells are awake in an average step, judging by a sample of the plate.
double cells_awake(const Input& input) {
  constexpr std::uint64_t samples = 256;
  const std::uint64_t cells = input.heat.size();
  double warm = 0;
  for (std::uint64_t i = 1; i <= samples; ++i) {
    const std::uint64_t cell = i * 2654435761 % cells;
    if ((input.kinds[cell] & insulator) == 0 && input.heat[cell] != 0) ++warm;
  }
  const double round_a_source =
      std::pow(150 + 11 * std::sqrt(input.n * std::min(input.rate, 0.25F)), 2);
  return std::min<double>(cells, 4 * warm / samples * cells + 14 * round_a_source);
}

Forecast forecast(const Input& input) {
  const double n = input.n;
  const double updates = cells_awake(input) * n;
  return {.tbb_serial_seconds = 3e-5 + 5e-6 * n,
          .tbb_parallel_seconds = 2e-8 * n * n + 3.9e-10 * updates,
          .opencl_cpu_seconds = 1e-8 * n * n + 3.5e-9 * updates,
          .opencl_gpu_seconds = 1e-4 + 1.5e-6 * n + 1.6e-10 * n * n + 4.5e-13 * updates};
}

const Engine engine("heat_world.opt", "whichever of .tbb and .opencl will finish first", forecast);

}  // namespace
}  // namespace puzzler::heat_world
