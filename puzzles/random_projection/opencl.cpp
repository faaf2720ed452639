// The OpenCL engine makes the n^2/2 look-ups of windows.hpp in local memory. A work-group tabulates
// F for one short arc of the circle, and then runs thousands of rows past that table; the host only
// sorts. Device memory is linear in n, and rows are shared among the devices.
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <bit>

#include "puzzler/opencl.hpp"
#include "puzzles/random_projection/arcs.hpp"
#include "puzzles/shared/groups.hpp"

namespace puzzler::random_projection {
namespace {

constexpr const char* kernel = "project_arc";

/// How a work-group's local memory is divided.
struct Layout {
  std::uint32_t bucket_bits;
  std::uint32_t max_edges;
};

Layout fit_layout(std::uint64_t local_bytes) {
  // More would leave a CPU's first-level cache.
  const std::uint64_t bytes = std::min<std::uint64_t>(local_bytes, 48 << 10);
  const std::uint32_t bucket_bits = std::max(8, static_cast<int>(std::bit_width(bytes / 20)) - 1);
  const std::uint64_t table_bytes = bytes - std::min<std::uint64_t>(bytes, 4U << bucket_bits);
  const std::uint64_t table_rows =
      table_bytes / (table_stride * sizeof(std::uint16_t) + sizeof(std::uint32_t));
  return {bucket_bits, static_cast<std::uint32_t>(std::max<std::uint64_t>(table_rows, 3) - 2)};
}

/// Enough rows to repay building a table, yet enough groups to keep every unit busy to the end.
std::uint64_t rows_per_group(const DeviceInfo& device, std::uint64_t rows, std::uint64_t arcs) {
  const std::uint64_t wanted_groups = std::uint64_t{16} * device.compute_units;
  const std::uint64_t most = std::clamp<std::uint64_t>(rows * arcs / wanted_groups, 2048, 32768);
  const std::uint64_t slices = (rows + most - 1) / most;
  return (rows + slices - 1) / slices;
}

struct Tables {
  Layout layout;
  Arcs arcs;
  SortedColumns columns;
  List<std::uint32_t> rows;
};

void solve_shard(const Tables& tables, Device& device, Shard& shard, List<std::uint64_t>& totals) {
  std::optional<Part> part = shard.next();
  if (!part) return;
  const auto arcs = device.upload("arcs", tables.arcs.arcs, Access::read_only);
  const auto windows = device.upload("windows", tables.arcs.windows, Access::read_only);
  const auto columns = device.upload("columns", tables.columns.offsets, Access::read_only);
  const auto index = device.upload("column index", tables.columns.index, Access::read_only);
  const std::uint64_t group = group_size(device, kernel, 256);
  const std::uint32_t row_step = column_step * static_cast<std::uint32_t>(totals.size());
  const auto width = static_cast<std::uint32_t>(window_width(totals.size()));
  const Layout layout = tables.layout;

  for (; part; part = shard.next()) {
    const std::span rows(&tables.rows[part->first], part->count);
    const std::uint64_t slice = rows_per_group(device.info(), rows.size(), arcs.size());
    const auto sums = device.zeroes<std::uint32_t>("sums", {2, rows.size()});
    device.launch(
        kernel,
        Range(arcs.size() * group, (rows.size() + slice - 1) / slice).in_groups_of(group, 1), arcs,
        windows, width, columns, tables.columns.count, index, tables.columns.shift,
        device.upload("rows", rows, Access::read_only), rows.size(), slice, row_step,
        Local<std::uint32_t>(layout.max_edges), Local<std::uint32_t>(1U << layout.bucket_bits),
        layout.bucket_bits, Local<std::uint16_t>((layout.max_edges + 2) * table_stride), sums);
    const List<std::uint32_t> halves = sums.download();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      totals[rows[i]] = halves[i] | std::uint64_t{halves[rows.size() + i]} << 32;
    }
  }
}

Output solve(const Input& input, Devices& devices) {
  const std::uint32_t n = input.n;
  if (n == 0) return {};
  require_memory(n, 80, fmt::format("random_projection.opencl at n = {}", n));

  std::uint64_t local_bytes = UINT64_MAX;
  for (const Device& device : devices)
    local_bytes = std::min(local_bytes, local_room(device.info()));
  Tables tables{fit_layout(local_bytes), {}, {}, {}};
  tbb::parallel_invoke(
      [&] {
        const Draws draws = draw(input);
        tbb::parallel_invoke(
            [&] { tables.arcs = cut_arcs(window_starts(draws.keys), tables.layout.max_edges); },
            [&] { tables.columns = sort_columns(draws.vector); });
      },
      [&] { tables.rows = order_rows(n); });

  List<std::uint64_t> totals(n);
  devices.shard(n,
                [&](Device& device, Shard& shard) { solve_shard(tables, device, shard, totals); });
  return {std::move(totals)};
}

const Engine engine("random_projection.opencl", "n^2/2 look-ups in tables held in local memory",
                    "random_projection.cl", solve);

}  // namespace
}  // namespace puzzler::random_projection
