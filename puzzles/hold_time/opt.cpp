// The forecasts are fitted to the measurements in docs/performance.md.
#include "puzzler/engine.hpp"
#include "puzzles/hold_time/puzzle.hpp"

namespace puzzler::hold_time {
namespace {

Forecast forecast(const Input& input) {
  const auto items = static_cast<double>(input.elements.items.size());
  return {.tbb_seconds = 2.5e-9 * items,
          .opencl_cpu_seconds = 9e-8 * items,
          .opencl_gpu_seconds = 1e-3 + 4e-10 * items};
}

const Engine engine("hold_time.opt", "whichever of .tbb and .opencl will finish first", forecast);

}  // namespace
}  // namespace puzzler::hold_time
