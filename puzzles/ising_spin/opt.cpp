// The forecasts are fitted to the times that run/placement.cpp prints.
#include <algorithm>

#include "puzzler/engine.hpp"
#include "puzzles/ising_spin/puzzle.hpp"

namespace puzzler::ising_spin {
namespace {

Forecast forecast(const Input& input) {
  const double columns = 1.0 * input.n * input.runs * (input.steps + 1.0);
  const double updates = columns * input.n;
  return {.tbb_serial_seconds = std::min(3e-8 * columns, 7.2e-5) + 5e-9 * columns,
          .tbb_parallel_seconds = 3.8e-10 * updates,
          .opencl_cpu_seconds = 2e-5 * input.steps + 2e-9 * updates,
          .opencl_gpu_seconds = 6.5e-5 + 1e-6 * input.steps + 6.2e-13 * updates};
}

const Engine engine("ising_spin.opt", "whichever of .tbb and .opencl will finish first", forecast);

}  // namespace
}  // namespace puzzler::ising_spin
