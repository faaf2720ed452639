// The forecasts are fitted to the times that run/placement.cpp prints.
#include "puzzler/engine.hpp"
#include "puzzles/decompose/puzzle.hpp"

namespace puzzler::decompose {
namespace {

Forecast forecast(const Input& input) {
  const double n = input.n;
  return {.tbb_serial_seconds = 1.1e-6 * n + 1e-9 * n * n,
          .tbb_parallel_seconds = 4.3e-12 * n * n * n,
          .opencl_cpu_seconds = 2e-8 * n * n + 3e-11 * n * n * n,
          .opencl_gpu_seconds = 7.5e-5 + 9.3e-7 * n + 5.4e-15 * n * n * n};
}

const Engine engine("decompose.opt", "whichever of .tbb and .opencl will finish first", forecast);

}  // namespace
}  // namespace puzzler::decompose
