// The OpenCL engine visits each element once, level by level: a gate joins the queue when
// everything it feeds has been visited. That is linear whatever the delays, and takes a GPU less
// time than the circuit takes to arrive. Narrow levels are run by one group in a loop, so a deep
// chain needs few launches.
#include <array>

#include "kernels/hold_time_shared.h"
#include "puzzler/opencl.hpp"
#include "puzzles/hold_time/puzzle.hpp"
#include "puzzles/shared/groups.hpp"

namespace puzzler::hold_time {
namespace {

constexpr std::uint32_t widest_alone = 3;
constexpr std::uint32_t widest_narrow = 1024;

Output solve(const Input& input, Device& device) {
  const std::uint32_t registers = input.registers;
  if (registers == 0) return {no_path};
  const std::uint64_t count = input.elements.size();
  const auto items = device.upload("items", input.elements.items, Access::read_only);
  const auto gates = device.allocate<std::uint32_t>("gates", {2, count});
  device.launch("start_gates", count, registers, gates);
  device.launch("count_items", items.size(), items, registers, count, gates);
  const auto offsets = device.upload("offsets", input.elements.offsets, Access::read_only);
  device.launch("discount_delays", count, offsets, items, registers, gates);

  const auto queue = device.allocate<std::uint32_t>("queue", count);
  const auto aside = device.allocate<std::uint32_t>("set aside", items.size() / few_sources);
  const auto progress = device.upload("progress", std::array{Progress{0, 0, 0, no_path}});
  device.launch("start_queue", count, gates, queue, progress);
  const auto launch = [&](const char* kernel, const Range& range, auto... more) {
    device.launch(kernel, range, offsets, items, registers, gates, queue, progress, aside, more...);
    return progress.download()[0];
  };

  const std::uint64_t group = group_size(device, "visit_narrow", 256, 1);
  Progress now = progress.download()[0];
  for (std::uint32_t visited = 0, aside_done = 0;
       visited < now.queued || aside_done < now.set_aside;) {
    if (const std::uint32_t large = now.set_aside - aside_done; large > 0) {
      now = launch("visit_aside", {few_sources, large}, std::exchange(aside_done, now.set_aside));
    } else if (const std::uint32_t level = now.queued - visited; level > widest_narrow) {
      now = launch("visit_wide", level, std::exchange(visited, now.queued));
    } else {
      now = level <= widest_alone
                ? launch("visit_alone", 1, visited, widest_alone)
                : launch("visit_narrow", Range(group).in_groups_of(group), visited, widest_narrow);
      visited = now.visited;
    }
  }
  return {now.shortest};
}

const Engine engine("hold_time.opencl", "visits every gate once, a level at a time", "hold_time.cl",
                    solve);

}  // namespace
}  // namespace puzzler::hold_time
