// The OpenCL engine packs 32 cells of a column into a word, and steps all the runs that fit the
// device with one launch. Each work-item jumps the generator straight to its own first draw.
#include <algorithm>

#include "puzzler/opencl.hpp"
#include "puzzles/ising_spin/batches.hpp"
#include "puzzles/shared/congruential.hpp"
#include "puzzles/shared/groups.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::ising_spin {
namespace {

/// More than this would not make a launch any more efficient.
constexpr std::uint64_t lattices_bytes = 64 << 20;

void run_batch(const Input& input, Device& device, std::span<const std::uint32_t> seeds,
               std::span<std::uint64_t> ups) {
  const std::uint64_t n = input.n;
  const std::uint64_t depth = ceil_div(n, 32);
  const std::uint64_t runs = seeds.size();
  auto now = device.allocate<std::uint32_t>("spins", {n, depth, runs});
  auto next = device.allocate<std::uint32_t>("next spins", {n, depth, runs});
  const auto jumps = device.allocate<std::uint32_t>("jumps", {n, depth});
  const auto streams = device.upload("seeds", seeds, Access::read_only);
  const auto thresholds = device.upload("thresholds", exact_thresholds(input), Access::read_only);
  const Range range = Range(n * depth, runs).in_groups_of(group_size(device, "update", 256, 64), 1);
  device.launch("find_jumps", {n, depth}, input.n, jumps);
  device.launch("begin", {n * depth, runs}, input.n, start_threshold, streams, jumps, now);

  // The counts come back a stretch of steps at a time, so that they too fit any device.
  const std::uint64_t stretch = std::clamp<std::uint64_t>(
      std::min(device.info().max_buffer_bytes, device.free_bytes() / 2) / 8 / runs, 1, input.steps);
  for (std::uint64_t first = 0; first < input.steps; first += stretch) {
    const std::uint64_t steps = std::min(stretch, input.steps - first);
    const auto counts = device.zeroes<std::uint32_t>("counts", {2, steps, runs});
    for (std::uint64_t t = 0; t < steps; ++t, std::swap(now, next)) {
      const Leap leap = Leap::of((first + t + 1) * n * n);
      device.launch("update", range, input.n, leap.times, leap.plus, streams, jumps, thresholds,
                    now, next, t * runs, counts);
    }
    const List<std::uint32_t> halves = counts.download();
    for (std::uint64_t i = 0; i < steps * runs; ++i)
      ups[i % runs * input.steps + first + i / runs] =
          halves[2 * i] | std::uint64_t{halves[2 * i + 1]} << 32;
  }
}

Output solve(const Input& input, Device& device) {
  const std::uint64_t lattice_bytes = 4 * ceil_div(input.n, 32) * input.n + 8;
  const std::uint64_t room =
      std::min({lattices_bytes, device.info().max_buffer_bytes, device.free_bytes() / 4});
  return solve_in_batches(input, room / lattice_bytes,
                          [&](auto seeds, auto ups) { run_batch(input, device, seeds, ups); });
}

const Engine engine("ising_spin.opencl", "32 cells to a word, and every run in one launch",
                    "ising_spin.cl", solve);

}  // namespace
}  // namespace puzzler::ising_spin
