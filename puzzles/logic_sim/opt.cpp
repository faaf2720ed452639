// The forecasts are fitted to the measurements in docs/performance.md.
#include <algorithm>
#include <cmath>

#include "puzzler/engine.hpp"
#include "puzzles/logic_sim/puzzle.hpp"

namespace puzzler::logic_sim {
namespace {

Forecast forecast(const Input& input) {
  const auto registers = static_cast<double>(input.feeds.size());
  const double reading = 1e-8 * (registers + static_cast<double>(input.left.size()));
  // Beyond this the engines square their matrix, and more ticks cost next to nothing.
  const double ticks = std::min<double>(input.ticks, registers * registers / 100);
  const double work = registers * registers * std::sqrt(ticks);
  return {.tbb_seconds = reading + 5e-12 * work,
          .opencl_cpu_seconds = 1e-3 + reading + 3e-11 * work,
          .opencl_gpu_seconds = 5e-4 + reading + 1e-13 * work};
}

const Engine engine("logic_sim.opt", "whichever of .tbb and .opencl will finish first", forecast);

}  // namespace
}  // namespace puzzler::logic_sim
