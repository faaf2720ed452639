// The OpenCL engine turns the graph round (inlinks.hpp), so that each vertex pulls its shares in
// the definition's order with no atomic operation. The norms are fused with the passes that make
// their terms.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "puzzler/log.hpp"
#include "puzzles/rank/inlinks.hpp"
#include "puzzles/rank/scores.hpp"
#include "puzzles/shared/groups.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::rank {
namespace {

Output settle_in_one_group(const Input& input, Device& device, const Inlinks& inlinks,
                           const Buffer<float>& shares, const Buffer<float>& sums) {
  constexpr std::uint32_t steps = 64;
  const auto scores = device.allocate<float>("scores", sums.size());
  const auto length = device.allocate<float>("length", 1);
  device.launch("start_scores", sums.size(), inlinks.offsets(), scores, shares);
  const std::uint64_t group = group_size(device, "step_small", 256, 1);
  Patience patience(input.epsilon);
  for (float moved = 1; moved > input.epsilon;) {
    device.launch("step_small", Range(group).in_groups_of(group), inlinks.starts(),
                  inlinks.sources(), sums.size(), steps, input.epsilon, inlinks.offsets(), scores,
                  shares, sums, length, Local<double>(group));
    moved = length.download()[0];
    if (moved > input.epsilon)
      patience.note_step(
          moved, [&] { return scores.download(); }, steps);
  }
  return {scores.download()};
}

Output settle_on_device(const Input& input, Device& device, const Inlinks& inlinks,
                        const Buffer<float>& shares, const Buffer<float>& sums) {
  const std::uint64_t n = sums.size();
  const auto scores = device.allocate<float>("scores", n);
  device.launch("start_scores", n, inlinks.offsets(), scores, shares);
  const DeviceInfo& info = device.info();
  const std::uint64_t group =
      std::min(group_size(device, "damp", 256, 1), group_size(device, "normalise", 256, 1));
  const std::uint64_t groups = std::min<std::uint64_t>(ceil_div(n, 1024), 4 * info.compute_units);
  const Range range = Range(groups * group).in_groups_of(group);
  const auto totals = device.allocate<double>("totals", groups);
  const auto squares = device.allocate<double>("squares", groups);

  Patience patience(input.epsilon);
  for (float moved = 1; moved > input.epsilon;) {
    inlinks.sum_shares(shares, sums);
    device.launch("damp", range, n, scores, sums, totals, Local<double>(group));
    device.launch("normalise", range, n, sums, totals, inlinks.offsets(), scores, shares, squares,
                  Local<double>(group));
    const List<double> parts = squares.download();
    moved = static_cast<float>(std::sqrt(std::accumulate(parts.begin(), parts.end(), 0.0)));
    if (moved > input.epsilon) patience.note_step(moved, [&] { return scores.download(); });
  }
  return {scores.download()};
}

Output solve(const Input& input, Device& device) {
  const Inlinks inlinks(device, input.links);
  const auto shares = device.allocate<float>("shares", input.links.size());
  const auto sums = device.allocate<float>("sums", input.links.size());
  if (device.info().extensions.find("cl_khr_fp64") != std::string::npos) {
    const bool is_small = input.links.size() + input.links.items.size() <= largest_small_graph;
    return (is_small ? settle_in_one_group : settle_on_device)(input, device, inlinks, shares,
                                                               sums);
  }
  log_line(LogLevel::info, "the device has no double precision, so the host normalises the scores");
  return settle(input, [&](const List<float>& given, std::size_t /*sharing*/, List<float>& found) {
    shares.write(given);
    inlinks.sum_shares(shares, sums);
    sums.read(found);
  });
}

const Engine engine("rank.opencl", "each vertex pulls its shares, in the definition's order",
                    "rank.cl", solve);

}  // namespace
}  // namespace puzzler::rank
