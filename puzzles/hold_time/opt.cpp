// How much work each engine does.
#include <algorithm>
#include <cmath>

#include "puzzler/work.hpp"
#include "puzzles/hold_time/bands.hpp"

namespace puzzler::hold_time {
namespace {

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

Work work(const Input& input) {
  const auto items = static_cast<double>(input.elements.items.size());
  const auto elements = static_cast<double>(input.elements.size());
  const double narrow_levels = is_deep(input) ? elements : std::min(std::sqrt(items), 300.0);
  const double wide_levels = 2 * std::log2(1 + items / 1000);
  return {.tbb = {.serial_steps = std::min(60 * items, 8000 * std::sqrt(items)),
                  .misses = items / (delays_differ(input) ? 1 : 5),
                  .meetings = 14},
          .opencl = {.round_trips = 5 + wide_levels,
                     .bus_bytes = 4 * items + 8 * elements,
                     .gathers = 24 * items,
                     .waits = 9 * narrow_levels}};
}

const Chooser opt("hold_time.opt", work);

}  // namespace
}  // namespace puzzler::hold_time
