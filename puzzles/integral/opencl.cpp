// The OpenCL engine takes one exponential at each of the nodes of nodes.hpp. A group sums a slice
// of a plane, and the planes are shared among the devices.
#include <algorithm>
#include <numeric>

#include "kernels/integral_shared.h"
#include "puzzler/opencl.hpp"
#include "puzzles/integral/method.hpp"
#include "puzzles/shared/groups.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::integral {
namespace {

void sum_planes(const Input& input, const Nodes& nodes, Device& device, Shard& shard,
                List<double>& planes) {
  std::optional<Part> part = shard.next();
  if (!part) return;
  List<float> pairs;
  for (const Axis& axis : nodes) {
    for (std::size_t i = 0; i < axis.places.size(); ++i)
      pairs.insert(pairs.end(), {axis.places[i], axis.weights[i]});
  }
  const auto all_nodes = device.upload("nodes", pairs, Access::read_only);
  std::array<float, 12> form{};
  std::copy(input.shift.begin(), input.shift.end(),
            std::copy(input.matrix.begin(), input.matrix.end(), form.begin()));
  const std::uint64_t rows = nodes[1].places.size();
  const std::uint64_t slices = std::min(
      ceil_div(rows, 4), ceil_div(std::uint64_t{8} * device.info().compute_units, planes.size()));
  const std::uint64_t group = group_size(device, "sum_slices", 64, 8);

  for (; part; part = shard.next()) {
    const auto sums = device.allocate<Partial>("sums", {slices, part->count});
    device.launch("sum_slices", Range(slices * group, part->count).in_groups_of(group, 1), form,
                  all_nodes, planes.size(), rows, nodes[2].places.size(), part->first, sums);
    const List<Partial> partials = sums.download();
    for (std::size_t i = 0; i < partials.size(); ++i) {
      const std::size_t plane = part->first + i / slices;
      planes[plane] += nodes[0].weights[plane] *
                       std::ldexp(double{partials[i].high} + partials[i].low, partials[i].exponent);
    }
  }
}

Output solve(const Input& input, Devices& devices) {
  return integrate(input, [&](const Nodes& nodes) {
    List<double> planes(nodes[0].places.size(), 0);
    devices.shard(planes.size(), [&](Device& device, Shard& shard) {
      sum_planes(input, nodes, device, shard, planes);
    });
    return std::accumulate(planes.begin(), planes.end(), 0.0);
  });
}

const Engine engine("integral.opencl", "three nodes for each block of the grid", "integral.cl",
                    solve);

}  // namespace
}  // namespace puzzler::integral
