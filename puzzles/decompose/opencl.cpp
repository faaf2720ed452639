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

/// The host asks how many pivots there have been only once in so many panels.
constexpr std::uint64_t panels_per_wait = 16;

struct Product {
  const char* kernel;
  /// An item's share, in columns and rows.
  std::uint64_t width;
  std::uint64_t height;
  std::uint64_t group_width;
  std::uint64_t group_height;
};

Product choose_product(const Device& device) {
  constexpr std::uint64_t warp = 32;
  if (device.info().nvidia_sm >= 80 && device.max_group_size("update_by_warps") >= 4 * warp)
    return {"update_by_warps", panel_width / warp, panel_width, 4 * warp, 1};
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
  const auto places = device.zeroes<std::uint32_t>("pivots' places", panel_width + 2);
  const auto lower = device.zeroes<std::uint32_t>("multipliers", {panel_words, pitch});
  const auto upper = device.allocate<std::uint32_t>("pivot rows", {panel_words, pitch});
  const auto sums = device.zeroes<std::uint64_t>("sums", pitch);
  const std::uint64_t searchers =
      group_size(device, "find_pivots", panel_width + device.group_multiple("find_pivots"), 1);
  const std::uint64_t solvers = group_size(device, "finish_rows", 256, 64);
  const Product product = choose_product(device);

  std::uint64_t first_row = 0;
  for (std::uint64_t column = 0; column < n; column += panel_width) {
    if (column > 0 && column % (panels_per_wait * panel_width) == 0)
      first_row = places.download().back() / panel_width * panel_width;
    device.launch("find_pivots", Range(searchers).in_groups_of(searchers), matrix, pitch, n, order,
                  column, probes, places);
    device.launch("find_multipliers", {n - first_row, panel_words}, matrix, pitch, order, first_row,
                  column, probes, places, lower);
    device.launch("finish_rows", Range(pitch - column).in_groups_of(solvers), matrix, pitch, n,
                  order, column, places, lower, upper, sums);
    const std::uint64_t rest = column + panel_width;
    device.launch(product.kernel,
                  Range((pitch - rest) / product.width, ceil_div(n - first_row, product.height))
                      .in_groups_of(product.group_width, product.group_height),
                  matrix, pitch, n, order, first_row, rest, places, lower, upper);
  }
  const List<std::uint64_t> by_column = sums.download();
  return {std::reduce(by_column.begin(), by_column.end())};
}

const Engine engine("decompose.opencl", "blocked elimination with four-way dot products",
                    "decompose.cl", solve);

}  // namespace
}  // namespace puzzler::decompose
