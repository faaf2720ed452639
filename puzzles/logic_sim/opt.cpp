// How much work each engine does.
#include <algorithm>
#include <cmath>

#include "puzzler/work.hpp"
#include "puzzles/logic_sim/puzzle.hpp"

namespace puzzler::logic_sim {
namespace {

/// Whether the way back from one of the first registers is long. A GPU follows a chain slowly.
bool is_deep(const Input& input) {
  const auto registers = static_cast<std::int64_t>(input.feeds.size());
  for (std::int64_t i = 0; i < std::min<std::int64_t>(registers, 4); ++i) {
    int depth = 0;
    for (std::int64_t gate = input.feeds[i] - registers; gate >= 0;
         gate = std::max(input.left[gate], input.right[gate]) - registers) {
      if (++depth == 1024) return true;
    }
  }
  return false;
}

Work work(const Input& input) {
  const auto registers = static_cast<double>(input.feeds.size());
  const double signals = registers + static_cast<double>(input.left.size());
  const double ticks = input.ticks;
  const double flattening = 400 * signals;
  const double waits = is_deep(input) ? signals : 0;
  // Beyond this many ticks the engines square their matrix, and more cost next to nothing.
  const double dense =
      registers * registers * std::sqrt(std::min(ticks, registers * registers / 100));
  if (dense < 20 * signals * ticks) {
    return {.tbb = {.serial_steps = flattening, .lane_steps = 2 * dense, .meetings = 20},
            .opencl = {.host = {flattening},
                       .launches = 40,
                       .round_trips = 2,
                       .bytes = dense,
                       .waits = waits}};
  }
  return {.tbb = {.serial_steps = flattening, .steps = 8 * signals * ticks, .meetings = ticks},
          .opencl = {.host = {flattening},
                     .launches = 4 * ticks,
                     .round_trips = 2,
                     .gathers = signals * ticks,
                     .waits = waits * ticks}};
}

const Chooser opt("logic_sim.opt", work);

}  // namespace
}  // namespace puzzler::logic_sim
