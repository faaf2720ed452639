// The forecasts are fitted to the times that run/placement.cpp prints.
#include "puzzler/engine.hpp"
#include "puzzles/julia/trap.hpp"

namespace puzzler::julia {
namespace {

Forecast forecast(const Input& input) {
  const double pixels = 1.0 * input.w * input.h;
  const Trap trap = find_trap(input);
  // An interior that no trap catches is stepped to the limit.
  const double steps = trap.has_interior && trap.radius_squared < 0 ? pixels * input.limit : 0;
  return {.tbb_serial_seconds = std::min(1.2e-8 * pixels, 5e-5),
          .tbb_parallel_seconds = 6.4e-9 * pixels + 8e-11 * steps,
          .opencl_cpu_seconds = 1e-4 + 5e-8 * pixels + 5e-10 * steps,
          .opencl_gpu_seconds = 3.9e-5 + 3e-11 * pixels + 1.1e-13 * steps};
}

const Engine engine("julia.opt", "whichever of .tbb and .opencl will finish first", forecast);

}  // namespace
}  // namespace puzzler::julia
