// The forecasts are fitted to the times that run/placement.cpp prints, and are for about 25
// steps.
#include "puzzler/engine.hpp"
#include "puzzles/rank/puzzle.hpp"

namespace puzzler::rank {
namespace {

Forecast forecast(const Input& input) {
  const auto size = static_cast<double>(input.links.items.size() + 2 * input.links.size());
  return {.tbb_serial_seconds = std::min(3.5e-8 * size, 3e-3),
          .tbb_parallel_seconds = 9e-8 * size,
          .opencl_cpu_seconds = 1e-7 * size,
          .opencl_gpu_seconds = 1.25e-3 + 5e-10 * size};
}

const Engine engine("rank.opt", "whichever of .tbb and .opencl will finish first", forecast);

}  // namespace
}  // namespace puzzler::rank
