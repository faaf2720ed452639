// How much work each engine does.
#include <algorithm>
#include <cmath>

#include "puzzler/work.hpp"
#include "puzzles/logic_sim/puzzle.hpp"

namespace puzzler::logic_sim {
namespace {

Work work(const Input& input) {
  const auto registers = static_cast<double>(input.feeds.size());
  const double signals = registers + static_cast<double>(input.left.size());
  const double ticks = input.ticks;
  const double flattening = 400 * signals;
  // Beyond this many ticks the engines square their matrix, and more cost next to nothing.
  const double dense =
      registers * registers * std::sqrt(std::min(ticks, registers * registers / 100));
  if (dense < 20 * signals * ticks) {
    return {.tbb = {.serial_steps = flattening, .lane_steps = 2 * dense, .meetings = 20},
            .opencl = {.host = {flattening}, .launches = 50, .round_trips = 8, .bytes = dense}};
  }
  return {.tbb = {.serial_steps = flattening, .steps = 8 * signals * ticks, .meetings = ticks},
          .opencl = {.host = {flattening},
                     .launches = 4 * ticks,
                     .round_trips = 8,
                     .gathers = signals * ticks}};
}

const Chooser opt("logic_sim.opt", work);

}  // namespace
}  // namespace puzzler::logic_sim
