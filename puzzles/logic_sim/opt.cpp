// How much work each engine does.
#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <vector>

#include "puzzler/work.hpp"
#include "puzzles/logic_sim/puzzle.hpp"

namespace puzzler::logic_sim {
namespace {

/// Whether a short search back from the first registers finds a long chain of gates, which a GPU
/// follows slowly.
bool is_deep(const Input& input) {
  constexpr std::size_t long_chain = 1024;
  const auto registers = static_cast<std::int32_t>(input.feeds.size());
  std::unordered_map<std::int32_t, std::size_t> depths;
  std::vector<std::int32_t> path(input.feeds.begin(), input.feeds.begin() + std::min(registers, 4));
  while (!path.empty() && depths.size() < 4 * long_chain) {
    const std::int32_t signal = path.back();
    if (signal < registers) {
      depths[signal] = 0;
      path.pop_back();
      continue;
    }
    const std::int32_t left = input.left[signal - registers];
    const std::int32_t right = input.right[signal - registers];
    if (!depths.contains(left) || !depths.contains(right)) {
      path.push_back(depths.contains(left) ? right : left);
      if (path.size() > long_chain) return true;
    } else {
      depths[signal] = 1 + std::max(depths[left], depths[right]);
      if (depths[signal] > long_chain) return true;
      path.pop_back();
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
    return {.tbb = {.serial_steps = flattening, .lane_steps = 3 * dense, .meetings = 20},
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
