// The forecasts are fitted to the measurements in docs/performance.md.
#include "puzzler/engine.hpp"
#include "puzzles/ising_spin/puzzle.hpp"

namespace puzzler::ising_spin {
namespace {

Forecast forecast(const Input& input) {
  const double updates = 1.0 * input.n * input.n * input.runs * (input.steps + 1.0);
  return {.tbb_seconds = 3e-10 * updates,
          .opencl_cpu_seconds = 2e-5 * input.steps + 2e-9 * updates,
          .opencl_gpu_seconds = 2e-4 + 6e-6 * input.steps + 1e-12 * updates};
}

const Engine engine("ising_spin.opt", "whichever of .tbb and .opencl will finish first", forecast);

}  // namespace
}  // namespace puzzler::ising_spin
