// The forecasts are fitted to the measurements in docs/performance.md.
#include "puzzler/engine.hpp"
#include "puzzles/decompose/puzzle.hpp"

namespace puzzler::decompose {
namespace {

Forecast forecast(const Input& input) {
  const double n = input.n;
  return {.tbb_seconds = 2e-6 * n + 6e-9 * n * n + 2.5e-12 * n * n * n,
          .opencl_cpu_seconds = 2e-8 * n * n + 3e-11 * n * n * n,
          .opencl_gpu_seconds = 1e-4 + 1.8e-6 * n + 1.1e-14 * n * n * n};
}

const Engine engine("decompose.opt", "whichever of .tbb and .opencl will finish first", forecast);

}  // namespace
}  // namespace puzzler::decompose
