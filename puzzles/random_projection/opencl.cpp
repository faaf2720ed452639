// The OpenCL engine makes the n^2/2 look-ups of windows.hpp in local memory. A work-group tabulates
// F for one short arc of the circle, and then runs thousands of rows past that table; the host only
// draws. Device memory is linear in n, and rows are shared among the devices.
#include <algorithm>
#include <bit>

#include "kernels/random_projection_shared.h"
#include "puzzler/opencl.hpp"
#include "puzzles/random_projection/windows.hpp"
#include "puzzles/shared/groups.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::random_projection {
namespace {

/// The kernels number about 4n points in 32 bits.
constexpr std::uint32_t largest_n = 1 << 29;
/// For each work-group of sort_points.
constexpr std::uint64_t edges_per_sorter = 512;

/// How a work-group's local memory is divided.
struct Layout {
  std::uint32_t bucket_bits;
  std::uint32_t edges_each;
};

Layout fit_layout(std::uint64_t local_bytes) {
  // More would leave a CPU's first-level cache.
  const std::uint64_t bytes = std::min<std::uint64_t>(local_bytes, 48 << 10);
  const std::uint32_t bucket_bits = std::max(8, static_cast<int>(std::bit_width(bytes / 20)) - 1);
  const std::uint64_t table_bytes = bytes - std::min<std::uint64_t>(bytes, 4U << bucket_bits);
  const std::uint64_t table_rows =
      table_bytes / (table_stride * sizeof(std::uint16_t) + sizeof(std::uint32_t));
  return {bucket_bits, static_cast<std::uint32_t>(std::max<std::uint64_t>(table_rows, 2) - 1)};
}

/// Enough rows to repay building a table, yet enough groups to keep every unit busy to the end.
std::uint64_t rows_per_group(const DeviceInfo& device, std::uint64_t rows, std::uint64_t arcs) {
  const std::uint64_t wanted_groups = std::uint64_t{16} * device.compute_units;
  const std::uint64_t most = std::clamp<std::uint64_t>(rows * arcs / wanted_groups, 2048, 32768);
  const std::uint64_t slices = (rows + most - 1) / most;
  return (rows + slices - 1) / slices;
}

/// `given` has the windows' starts, and then the set columns' points.
void project(Device& device, const Problem& problem, const Buffer<std::uint32_t>& given,
             std::span<std::uint64_t> totals) {
  const std::uint64_t edges = 2 * std::uint64_t{problem.n} + idle_edges;
  const std::uint64_t marks = edges + problem.columns + problem.rows;
  const auto sorted = device.allocate<std::uint32_t>("sorted points", {2, marks});
  const std::uint64_t sorters = group_size(device, "sort_points", 1024, 1);
  device.launch(
      "sort_points", Range(ceil_div(edges, edges_per_sorter) * sorters, 3).in_groups_of(sorters, 1),
      problem, given, device.allocate<std::uint32_t>("unsorted points", {2, marks}), sorted);

  const std::uint64_t buckets = circle >> problem.column_shift;
  const auto columns = device.allocate<std::uint32_t>("columns", {problem.columns, 2});
  const auto index = device.allocate<std::uint32_t>("index of columns", {buckets, 2});
  const auto sums = device.allocate<std::uint32_t>("sums", {problem.rows, 2});
  device.launch("index_columns", buckets, problem, sorted, columns, index, sums);

  const Layout layout = fit_layout(local_room(device.info()));
  const std::uint64_t arcs = ceil_div(edges, layout.edges_each);
  const std::uint64_t slice = rows_per_group(device.info(), problem.rows, arcs);
  const std::uint64_t group = group_size(device, "project_arc", 256);
  device.launch(
      "project_arc", Range(arcs * group, ceil_div(problem.rows, slice)).in_groups_of(group, 1),
      problem, sorted, columns, index, layout.edges_each, slice,
      Local<std::uint32_t>(layout.edges_each), Local<std::uint32_t>(1U << layout.bucket_bits),
      layout.bucket_bits, Local<std::uint16_t>((layout.edges_each + 1) * table_stride), sums);

  const auto found = device.allocate<std::uint64_t>("totals", problem.rows);
  device.launch("unsort_totals", problem.rows, problem, sorted, sums, found);
  found.read(totals);
}

Output solve(const Input& input, Devices& devices) {
  const std::uint32_t n = input.n;
  if (n == 0) return {};
  if (n > largest_n) {
    fail(ErrorKind::device_memory, "random_projection.opencl takes n up to {}, but n is {}",
         largest_n, n);
  }
  require_memory(n, 32, fmt::format("random_projection.opencl at n = {}", n));
  const Draws draws = draw(input);
  const List<std::uint32_t> columns = column_offsets(draws.vector);
  List<std::uint32_t> points(n + columns.size());
  std::ranges::copy(columns, std::ranges::transform(draws.keys, points.begin(), window_start).out);

  List<std::uint64_t> totals(n);
  devices.shard(n, [&](Device& device, Shard& shard) {
    std::optional<Part> part = shard.next();
    if (!part) return;
    const auto given = device.upload("points", points, Access::read_only);
    Problem problem{.n = n,
                    .window_width = static_cast<std::uint32_t>(window_width(n)),
                    .columns = static_cast<std::uint32_t>(columns.size()),
                    .column_shift = 31 - static_cast<std::uint32_t>(std::bit_width(n)),
                    .row_step = column_step * n,
                    .first_row = 0,
                    .rows = 0};
    for (; part; part = shard.next()) {
      problem.first_row = part->first;
      problem.rows = part->count;
      project(device, problem, given, {&totals[part->first], part->count});
    }
  });
  return {std::move(totals)};
}

const Engine engine("random_projection.opencl", "n^2/2 look-ups in tables held in local memory",
                    "random_projection.cl", solve);

}  // namespace
}  // namespace puzzler::random_projection
