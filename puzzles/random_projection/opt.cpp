// The forecasts are fitted to the times that run/placement.cpp prints.
#include <cmath>

#include "puzzler/engine.hpp"
#include "puzzles/random_projection/puzzle.hpp"

namespace puzzler::random_projection {
namespace {

Forecast forecast(const Input& input) {
  const double n = input.n;
  return {.tbb_serial_seconds = std::min(2e-10 * n * n * n, 2e-4) + 4e-9 * std::pow(n, 4.0 / 3),
          .tbb_parallel_seconds = 6e-8 * std::pow(n, 4.0 / 3) + 1.4e-10 * n * n,
          .opencl_cpu_seconds = 1.5e-9 * n * n,
          .opencl_gpu_seconds = 1.4e-4 + 2.5e-8 * n + 7.3e-13 * n * n};
}

const Engine engine("random_projection.opt", "whichever of .tbb and .opencl will finish first",
                    forecast);

}  // namespace
}  // namespace puzzler::random_projection
