// The forecasts are fitted to the times that run/placement.cpp prints.
#include <cmath>
#include <set>

#include "puzzler/engine.hpp"
#include "puzzles/hold_time/puzzle.hpp"

namespace puzzler::hold_time {
namespace {

/// Then few gates are at any one distance, and `.tbb` is left with one thread.
bool delays_differ(const Input& input) {
  constexpr std::size_t samples = 64;
  std::set<std::uint32_t> delays;
  for (std::size_t i = 0; i < samples && input.elements.size() > 0; ++i)
    delays.insert(input.elements[i * input.elements.size() / samples][0]);
  return delays.size() > samples / 2;
}

/// Whether the way back from the first register is long. `.opencl` takes its levels one by one.
bool is_deep(const Input& input) {
  if (input.registers == 0) return false;
  std::uint32_t element = 0;
  for (int depth = 0; depth < 256; ++depth) {
    if (input.elements[element].size() < 2) return false;
    element = input.elements[element][1];
    if (element < input.registers) return false;
  }
  return true;
}

Forecast forecast(const Input& input) {
  const auto items = static_cast<double>(input.elements.items.size());
  const double levels = is_deep(input) ? static_cast<double>(input.elements.size()) : 0;
  return {
      .tbb_serial_seconds = 1.5e-6 * std::sqrt(items) + (delays_differ(input) ? 3e-8 * items : 0),
      .tbb_parallel_seconds = 8e-10 * items,
      .opencl_cpu_seconds = 9e-8 * items,
      .opencl_gpu_seconds = 8e-4 + 4.3e-10 * items + 1.8e-6 * levels};
}

const Engine engine("hold_time.opt", "whichever of .tbb and .opencl will finish first", forecast);

}  // namespace
}  // namespace puzzler::hold_time
