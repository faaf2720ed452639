// The OpenCL engine gives each walk a work-item, over edges narrow enough to stay in a GPU's cache.
// Each group counts in local memory, with several counters to a word if that is what it takes. The
// walks are shared among the devices.
#include <algorithm>
#include <bit>
#include <mutex>

#include "puzzler/opencl.hpp"
#include "puzzles/random_walk/walks.hpp"
#include "puzzles/shared/groups.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::random_walk {
namespace {

constexpr std::uint64_t walks_per_batch = 1 << 22;
/// These keep a launch to a few tens of milliseconds on a GPU.
constexpr std::uint64_t steps_per_launch = 1 << 16;
constexpr std::uint64_t moves_per_launch = std::uint64_t{1} << 32;

/// How a group's local memory is used; see the kernel.
struct Counters {
  std::uint64_t words;
  std::uint32_t bits;
};

Counters plan_counters(std::uint64_t vertices, const DeviceInfo& device) {
  const std::uint64_t room = local_room(device) / 4;
  for (const std::uint32_t bits : {32, 16, 8, 4}) {
    if (const std::uint64_t words = ceil_div(vertices, 32 / bits); words <= room)
      return {words, bits};
  }
  return {std::bit_floor(std::min<std::uint64_t>(room, 4096)), 0};
}

class Walker {
 public:
  Walker(const Input& input, const Graph& graph, Device& device)
      : input_(input),
        graph_(graph),
        device_(device),
        offsets_(device.upload("offsets",
                               std::span(input.targets.offsets)
                                   .first(graph.degree == 0 ? input.targets.offsets.size() : 1),
                               Access::read_only)),
        wide_(device.upload("targets",
                            std::span(input.targets.items)
                                .first(graph.narrow.empty() ? input.targets.items.size() : 1),
                            Access::read_only)),
        narrow_(device.upload("narrow targets", graph.narrow, Access::read_only)),
        visits_(device.zeroes<std::uint32_t>("visits", input.visits.size())) {}

  [[nodiscard]] std::uint64_t most_walks() const {
    return std::clamp<std::uint64_t>(
        std::min(device_.info().max_buffer_bytes, device_.free_bytes()) / 8, 1, walks_per_batch);
  }

  void walk(const List<std::uint32_t>& starts) {
    const std::uint64_t walks = starts.size() / 2;
    const std::uint64_t units = device_.info().compute_units;
    const Counters counters = plan_counters(visits_.size(), device_.info());
    // Few walks are spread over every unit, since each is bound by the latency of its loads.
    const std::uint64_t share = round_up(ceil_div(walks, units), device_.group_multiple("walk"));
    const std::uint64_t group = group_size(device_, "walk", std::min<std::uint64_t>(share, 256), 1);
    const std::uint64_t groups = std::min(ceil_div(walks, group), 4 * units);
    const std::uint64_t stride = std::min(steps_per_launch, moves_per_launch / walks);
    const auto states = device_.upload("walks", starts);
    for (std::uint64_t done = 0; done < input_.steps; done += stride) {
      device_.launch("walk", Range(groups * group).in_groups_of(group), walks,
                     std::min(stride, input_.steps - done), states, graph_.degree, offsets_,
                     graph_.narrow.empty() ? 0 : 1, wide_, narrow_, visits_.size(), counters.bits,
                     counters.words, Local<std::uint32_t>(counters.words), visits_);
    }
  }

  [[nodiscard]] List<std::uint32_t> visits() const { return visits_.download(); }

 private:
  const Input& input_;
  const Graph& graph_;
  Device& device_;
  Buffer<std::uint64_t> offsets_;
  Buffer<std::uint32_t> wide_;
  Buffer<std::uint16_t> narrow_;
  Buffer<std::uint32_t> visits_;
};

Output solve(const Input& input, Devices& devices) {
  if (input.walks == 0 || input.steps == 0) return rank_by_visits(input.visits);
  const Graph graph(input);
  List<std::uint32_t> visits = input.visits;
  std::mutex adding;
  devices.shard(input.walks, [&](Device& device, Shard& shard) {
    Walker walker(input, graph, device);
    Starts starts(input);
    while (const std::optional<Part> part = shard.next()) {
      const std::uint64_t batch = walker.most_walks();
      for (std::uint64_t done = 0; done < part->count; done += batch)
        walker.walk(starts.take(part->first + done, std::min(batch, part->count - done)));
    }
    const List<std::uint32_t> more = walker.visits();
    const std::lock_guard lock(adding);
    std::transform(more.begin(), more.end(), visits.begin(), visits.begin(), std::plus());
  });
  return rank_by_visits(visits);
}

const Engine engine("random_walk.opencl", "a work-item for each walk, counting in local memory",
                    "random_walk.cl", solve);

}  // namespace
}  // namespace puzzler::random_walk
