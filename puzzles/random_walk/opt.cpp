// The forecasts are fitted to the times that run/placement.cpp prints.
#include <algorithm>

#include "puzzler/engine.hpp"
#include "puzzles/random_walk/puzzle.hpp"

namespace puzzler::random_walk {
namespace {

Forecast forecast(const Input& input) {
  const double moves = 1.0 * input.walks * input.steps;
  const auto edges = static_cast<double>(input.targets.items.size());
  // However few the walks, each move waits for memory.
  return {.tbb_serial_seconds = 2e-10 * edges + 7.5e-9 * std::min(input.walks, 64U) * input.steps,
          .tbb_parallel_seconds = 1e-9 * edges + (edges > 1e6 ? 6e-9 : 2.5e-9) * moves,
          .opencl_cpu_seconds = 1e-4 + 1e-9 * edges + 1e-8 * moves,
          .opencl_gpu_seconds = 9e-5 + 3e-10 * edges + std::max(2e-7 * input.steps, 1e-11 * moves)};
}

const Engine engine("random_walk.opt", "whichever of .tbb and .opencl will finish first", forecast);

}  // namespace
}  // namespace puzzler::random_walk
