// The forecasts are fitted to the measurements in docs/performance.md.
#include "puzzler/engine.hpp"
#include "puzzles/julia/puzzle.hpp"

namespace puzzler::julia {
namespace {

Forecast forecast(const Input& input) {
  const double pixels = 1.0 * input.w * input.h;
  return {.tbb_seconds = 5e-9 * pixels,
          .opencl_cpu_seconds = 1e-4 + 5e-8 * pixels,
          .opencl_gpu_seconds = 1e-4 + 5e-11 * pixels};
}

const Engine engine("julia.opt", "whichever of .tbb and .opencl will finish first", forecast);

}  // namespace
}  // namespace puzzler::julia
