// The forecasts are fitted to the measurements in docs/performance.md, and are for about 25 steps.
#include "puzzler/engine.hpp"
#include "puzzles/rank/puzzle.hpp"

namespace puzzler::rank {
namespace {

Forecast forecast(const Input& input) {
  const auto size = static_cast<double>(input.links.items.size() + 2 * input.links.size());
  return {.tbb_serial_seconds = 2e-9 * size,
          .tbb_parallel_seconds = 3e-8 * size,
          .opencl_cpu_seconds = 1e-7 * size,
          .opencl_gpu_seconds = 8e-4 + 5e-10 * size};
}

const Engine engine("rank.opt", "whichever of .tbb and .opencl will finish first", forecast);

}  // namespace
}  // namespace puzzler::rank
