#include "puzzles/rank/inlinks.hpp"

#include "kernels/rank_shared.h"
#include "puzzles/shared/groups.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::rank {
namespace {

/// The pieces of a hub that a group holds at a time. More would leave room for fewer groups.
constexpr std::uint64_t most_pieces = 64;

std::uint64_t countable(std::uint64_t edges) {
  if (edges > UINT32_MAX) {
    fail(ErrorKind::device_memory,
         "rank.opencl takes at most {} edges, but links has {}; use rank.tbb", UINT32_MAX, edges);
  }
  return edges;
}

/// The targets of the edges, which are needed twice. They stay on a GPU that has room for them, and
/// otherwise stream through, so that a CPU device does not hold a third copy of the graph.
class Targets {
 public:
  Targets(Device& device, const Lists& links) : device_(device), targets_(links.items) {
    if (device.info().is_gpu && targets_.size_bytes() < device.free_bytes() / 2) {
      resident_ = device.upload("targets", targets_, Access::read_only);
    }
  }

  void for_batches(const std::function<void(Part, const Buffer<std::uint32_t>&)>& launch) const {
    if (resident_) return launch({0, targets_.size()}, *resident_);
    device_.stream<std::uint32_t, std::uint32_t>(
        "targets",
        {targets_.size(), 1, 0, 0,
         std::clamp<std::uint64_t>(targets_.size() / 64, 1 << 16, 1 << 21)},
        [&](Part edges, std::span<std::uint32_t> batch) {
          parallel_copy(targets_.subspan(edges.first, edges.count), batch.data());
        },
        [&](Part edges, const Buffer<std::uint32_t>& batch, const auto& /*nothing*/) {
          launch(edges, batch);
        },
        [](Part /*edges*/, auto /*nothing*/) {});
  }

 private:
  Device& device_;
  std::span<const std::uint32_t> targets_;
  std::optional<Buffer<std::uint32_t>> resident_;
};

}  // namespace

Inlinks::Inlinks(Device& device, const Lists& links)
    : device_(device),
      offsets_(device.allocate<std::uint64_t>("offsets", links.offsets.size(), Access::read_only)),
      starts_(device.zeroes<std::uint32_t>("starts", links.size() + 1)),
      sources_(device.allocate<std::uint32_t>("sources", countable(links.items.size()))),
      hubs_(device.allocate<std::uint32_t>("hubs", 0)) {
  const std::size_t n = links.size();
  const Targets all_targets(device, links);
  all_targets.for_batches([&](Part edges, const Buffer<std::uint32_t>& targets) {
    device.launch("count_edges", edges.count, targets, starts_);
  });
  // After the larger list, so that the pinned memory that they pass through is made only once.
  offsets_.write(links.offsets);

  // Each list is filled from its end, which leaves its start.
  find_ends();
  all_targets.for_batches([&](Part edges, const Buffer<std::uint32_t>& targets) {
    device.launch("place_edges", edges.count, targets, edges.first, offsets_, n, starts_, sources_);
  });
  device.launch("sort_sources", n, starts_, sources_);
  if (hubs_.size() > 0) sort_hubs();
}

void Inlinks::find_ends() {
  const std::uint64_t stretches = ceil_div(starts_.size(), stretch_length);
  const auto sums = device_.allocate<std::uint32_t>("sums of counts", {2, stretches});
  device_.launch("sum_counts", stretches, starts_, starts_.size(), sums);
  List<std::uint32_t> earlier = sums.download();
  std::array<std::uint32_t, 2> edges_and_hubs{};
  for (std::size_t i = 0; i < earlier.size(); ++i)
    edges_and_hubs[i % 2] += std::exchange(earlier[i], edges_and_hubs[i % 2]);
  sums.write(earlier);
  hubs_ = device_.allocate<std::uint32_t>("hubs", edges_and_hubs[1]);
  device_.launch("find_ends", stretches, starts_, starts_.size(), sums, hubs_);
}

void Inlinks::sort_hubs() const {
  const List<std::uint32_t> starts = starts_.download();
  List<Chunk> chunks;
  std::uint32_t longest = 0;
  for (const std::size_t hub : hubs_.download()) {
    const std::uint32_t length = starts[hub + 1] - starts[hub];
    longest = std::max(longest, length);
    for (std::uint64_t offset = 0; offset < length; offset += chunk_length)
      chunks.push_back({starts[hub], length, static_cast<std::uint32_t>(offset)});
  }
  const auto listed = device_.upload("chunks of hubs", chunks, Access::read_only);
  const auto spare =
      device_.allocate<std::uint32_t>("merged sources", {chunk_length, chunks.size()});
  for (std::uint64_t run = 1; run < longest; run *= 4) {
    device_.launch("merge_runs", spare.size(), listed, run, 0, sources_, spare);
    device_.launch("merge_runs", spare.size(), listed, 2 * run, 1, sources_, spare);
  }
}

void Inlinks::sum_shares(const Buffer<float>& shares, const Buffer<float>& sums) const {
  device_.launch("sum_shares", sums.size(), starts_, sources_, shares, sums);
  const std::uint64_t group = group_size(device_, "sum_hubs", 256, 1);
  const std::uint64_t pieces = std::clamp<std::uint64_t>(
      local_room(device_.info()) / (sizeof(float) * (piece_length + 3)), 1, most_pieces);
  device_.launch("sum_hubs", Range(hubs_.size() * group).in_groups_of(group), hubs_, starts_,
                 sources_, shares, sums, pieces, Local<float>(pieces * (piece_length + 1)),
                 Local<std::uint32_t>(2 * pieces));
}

}  // namespace puzzler::rank
