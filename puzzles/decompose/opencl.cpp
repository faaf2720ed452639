// The OpenCL engine takes 64 columns at a time. One group finds their pivots, looking at no more
// rows than it must; the rest is a product of byte matrices, on tensor cores if there are
// any. Rows are exchanged only in a list, and finished rows go straight into the checksum.
#include <algorithm>
#include <array>
#include <numeric>

#include "kernels/decompose_shared.h"
#include "puzzler/opencl.hpp"
#include "puzzles/decompose/puzzle.hpp"
#include "puzzles/shared/groups.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::decompose {
namespace {

/// The host asks how many pivots there have been only once in so many columns.
constexpr std::uint64_t columns_per_wait = 16 * panel_width;
/// With fewer columns left than this, a pass over the matrix takes little longer than a launch.
constexpr std::uint64_t least_batched = 3000;

struct Product {
  const char* kernel;
  /// An item's share, in columns and rows.
  std::uint64_t width;
  std::uint64_t height;
  std::uint64_t group_width;
  std::uint64_t group_height;
};

Product choose_product(const Device& device) {
  if (device.info().nvidia_sm >= 80 && device.max_group_size("update_by_warps") >= 4 * warp)
    return {"update_by_warps", panel_width / warp, panel_width, 2 * warp, 2};
  const std::uint64_t across = group_size(device, "update", 16);
  return {"update", patch_side, patch_side, across, group_size(device, "update", 128) / across};
}

Output solve(const Input& input, Device& device) {
  const std::uint64_t n = input.n;
  const std::uint64_t pitch = round_up(n, panel_width);
  const auto matrix = device.allocate<std::uint32_t>("matrix", {pitch / 4, n});
  const auto order = device.zeroes<std::uint32_t>("order of rows", pitch);
  device.launch("fill", {pitch / 4, n}, input.seed, matrix, order);

  const auto probes = device.allocate<std::uint32_t>("probes", panel_words * panel_width);
  const auto places = device.zeroes<std::uint32_t>("pivots' places", panel_width + 1);
  const auto lower = device.zeroes<std::uint32_t>("multipliers", {batch_panels * panel_words, n});
  const auto upper =
      device.allocate<std::uint32_t>("pivot rows", {pitch, batch_panels * panel_words});
  const auto sums = device.zeroes<std::uint64_t>("sums", pitch);
  const std::uint64_t searchers = group_size(device, "find_pivots", 2 * panel_width, 1);
  const std::uint64_t solvers = group_size(device, "finish_panel", 128, 64);
  const Product product = choose_product(device);

  std::uint64_t first_row = 0;
  std::uint64_t pending = 0;
  for (std::uint64_t column = 0; column < n; column += panel_width) {
    if (column > 0 && column % columns_per_wait == 0 && n - column > columns_per_wait)
      first_row = places.download().back() / panel_width * panel_width;
    device.launch("find_pivots", Range(searchers).in_groups_of(searchers), matrix, pitch, n, order,
                  column, probes, places);
    const std::uint64_t column_groups = ceil_div(pitch - column, solvers);
    const std::uint64_t row_groups = panel_words / 4 * ceil_div(n - first_row, solvers);
    device.launch("finish_panel",
                  Range((column_groups + row_groups) * solvers).in_groups_of(solvers), matrix,
                  pitch, n, order, first_row, column, pending++, column_groups, probes, places,
                  lower, upper, sums);

    // Until the batch ends, only the next panel is brought up to date.
    const std::uint64_t next = column + panel_width;
    const bool ends_batch = pending == batch_panels || pitch - next < least_batched;
    device.launch(product.kernel,
                  Range((ends_batch ? pitch - next : panel_width) / product.width,
                        ceil_div(n - first_row, product.height))
                      .in_groups_of(product.group_width, product.group_height),
                  matrix, pitch, n, order, first_row, next, pending, places, lower, upper);
    if (ends_batch) pending = 0;
  }
  const List<std::uint64_t> by_column = sums.download();
  return {std::reduce(by_column.begin(), by_column.end())};
}

const Engine engine("decompose.opencl", "blocked elimination with four-way dot products",
                    "decompose.cl", solve);

}  // namespace
}  // namespace puzzler::decompose
