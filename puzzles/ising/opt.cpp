// The forecasts are fitted to the times that run/placement.cpp prints.
#include "puzzler/engine.hpp"
#include "puzzles/ising/puzzle.hpp"

namespace puzzler::ising {
namespace {

Forecast forecast(const Input& input) {
  const double n = input.n;
  return {.tbb_serial_seconds = n * n * std::min(5e-9 * n, 4e-7),
          .tbb_parallel_seconds = 8.5e-9 * n * n * n,
          .opencl_cpu_seconds = 1e-4 * n + 3e-8 * n * n * n,
          .opencl_gpu_seconds = 3e-5 + 1.4e-5 * n + 1e-11 * n * n * n};
}

const Engine engine("ising.opt", "whichever of .tbb and .opencl will finish first", forecast);

}  // namespace
}  // namespace puzzler::ising
