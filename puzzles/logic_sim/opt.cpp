// The forecasts are fitted to the times that run/placement.cpp prints.
#include <algorithm>
#include <cmath>

#include "puzzler/engine.hpp"
#include "puzzles/logic_sim/puzzle.hpp"

namespace puzzler::logic_sim {
namespace {

Forecast forecast(const Input& input) {
  const auto registers = static_cast<double>(input.feeds.size());
  const double signals = registers + static_cast<double>(input.left.size());
  // Beyond this the engines square their matrix, and more ticks cost next to nothing.
  const double dense =
      registers * registers * std::sqrt(std::min<double>(input.ticks, registers * registers / 100));
  const auto best = [&](double dense_seconds, double tick_seconds) {
    return std::min(dense_seconds * dense, tick_seconds * input.ticks);
  };
  return {.tbb_serial_seconds = 1e-7 * signals,
          .tbb_parallel_seconds = best(5.5e-11, 1e-9 * signals),
          .opencl_cpu_seconds = 2e-3 + 1e-7 * signals + best(2e-10, 5e-9 * signals),
          .opencl_gpu_seconds = 4e-4 + 5e-8 * signals + best(4e-13, 2e-5 + 1e-11 * signals)};
}

const Engine engine("logic_sim.opt", "whichever of .tbb and .opencl will finish first", forecast);

}  // namespace
}  // namespace puzzler::logic_sim
