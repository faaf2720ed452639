// The OpenCL engine packs 32 cells of a column into a word, and steps all the runs that fit the
// device with one launch. Each work-item jumps the generator straight to its own first draw.
// Small lattices take eight steps a launch, in strips of local memory.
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

constexpr std::uint64_t strip_steps = 8;
/// For a lattice of one word a column, which one group holds whole.
constexpr std::uint64_t whole_steps = 256;

/// The columns for each group of update_strips; or 0 if one step a launch is quicker.
std::uint64_t strip_width(std::uint64_t n, std::uint64_t runs, const DeviceInfo& device) {
  const std::uint64_t depth = ceil_div(n, 32);
  if (n * depth * runs > std::uint64_t{8192} * device.compute_units) return 0;
  const std::uint64_t fitting = local_room(device) / (3 * sizeof(std::uint32_t) * depth);
  if (fitting < 3 * strip_steps) return 0;
  const std::uint64_t strips = std::max(std::uint64_t{2} * device.compute_units / runs,
                                        ceil_div(n, fitting - 2 * strip_steps));
  return std::max(strip_steps, ceil_div(n, strips));
}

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
  device.launch("find_jumps", {n, depth}, input.n, jumps);
  device.launch("begin", {n * depth, runs}, input.n, start_threshold, streams, jumps, now);

  const bool is_whole = depth == 1 && local_room(device.info()) >= 4 * (3 * n + whole_steps) &&
                        runs <= std::uint64_t{256} * device.info().compute_units;
  const std::uint64_t width = is_whole ? n : strip_width(n, runs, device.info());
  const std::uint64_t stride = is_whole ? whole_steps : width == 0 ? 1 : strip_steps;
  const char* const kernel = width == 0 ? "update" : "update_strips";
  const std::uint64_t group = group_size(device, kernel, is_whole ? 32 : 256, width == 0 ? 64 : 1);
  const Range range =
      Range(width == 0 ? n * depth : ceil_div(n, width) * group, runs).in_groups_of(group, 1);
  const Leap one_step = Leap::of(n * n);

  // The counts come back a stretch of steps at a time, so that they too fit any device.
  const std::uint64_t stretch = std::clamp<std::uint64_t>(
      std::min(device.info().max_buffer_bytes, device.free_bytes() / 2) / 8 / runs, 1, input.steps);
  for (std::uint64_t first = 0; first < input.steps; first += stretch) {
    const std::uint64_t steps = std::min(stretch, input.steps - first);
    const auto counts = device.zeroes<std::uint32_t>("counts", {2, steps, runs});
    for (std::uint64_t t = 0; t < steps; t += stride, std::swap(now, next)) {
      const Leap leap = Leap::of((first + t + 1) * n * n);
      const auto launch = [&](auto... more) {
        device.launch(kernel, range, input.n, leap.times, leap.plus, streams, jumps, thresholds,
                      now, next, t * runs, counts, more...);
      };
      if (width == 0) {
        launch();
      } else {
        const std::uint64_t taken = std::min(stride, steps - t);
        const std::uint64_t halo = is_whole ? 0 : taken;
        launch(one_step, taken, width, halo,
               Local<std::uint32_t>(3 * (width + 2 * halo) * depth + taken));
      }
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
