// The OpenCL engine takes 64 columns at a time. One group finds their pivots, looking at no more
// rows than it must; the rest is a product of byte matrices, at four multiplications an
// instruction. Rows are exchanged only in a list, and finished rows go straight into the checksum.
#include <algorithm>
#include <array>
#include <numeric>

#include "puzzler/opencl.hpp"
#include "puzzles/decompose/puzzle.hpp"
#include "puzzles/shared/groups.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::decompose {
namespace {

// As in the kernels.
constexpr std::uint64_t panel_width = 64;
constexpr std::uint64_t panel_words = panel_width / 4;
constexpr std::uint64_t patch_side = 8;

Output solve(const Input& input, Device& device) {
  const std::uint64_t n = input.n;
  const std::uint64_t pitch = round_up(n, panel_width);
  const auto matrix = device.allocate<std::uint32_t>("matrix", {pitch / 4, n});
  const auto order = device.allocate<std::uint32_t>("order of rows", n);
  device.launch("fill", {pitch / 4, n}, input.seed, matrix, order);

  const auto panel = device.allocate<std::uint32_t>("panel", {panel_words, n});
  const auto probes = device.allocate<std::uint32_t>("probes", panel_words * panel_width);
  const auto places = device.allocate<std::uint32_t>("pivots' places", panel_width + 1);
  const auto lower = device.zeroes<std::uint32_t>("multipliers", {panel_words, pitch});
  const auto upper = device.allocate<std::uint32_t>("pivot rows", {panel_words, pitch});
  const auto sums = device.zeroes<std::uint64_t>("sums", pitch);
  const std::uint64_t searchers = group_size(device, "find_pivots", 256, 1);
  const std::uint64_t solvers = group_size(device, "finish_rows", 64);
  const std::uint64_t most = device.max_group_size("update");
  const std::uint64_t across = std::min<std::uint64_t>(16, most);
  const std::uint64_t down = std::min<std::uint64_t>(8, most / across);

  std::array<std::uint32_t, 1> rank{0};
  for (std::uint64_t column = 0; column < n; column += panel_width) {
    const std::uint64_t top = rank[0];
    device.launch("take_panel", {panel_words, n - top}, matrix, pitch, order, top, column, panel);
    device.launch("find_pivots", Range(searchers).in_groups_of(searchers), n, top, panel, order,
                  probes, places);
    device.launch("find_multipliers", {n - top, panel_words}, top, panel, probes, pitch, lower);
    device.launch("finish_rows", Range(pitch - column).in_groups_of(solvers), matrix, pitch, n,
                  order, column, places, lower, upper, sums);
    places.read(rank, {panel_width, 1});

    const std::uint64_t first_row = rank[0] / patch_side * patch_side;
    const std::uint64_t rest = column + panel_width;
    if (rank[0] == top || rest >= n) continue;
    device.launch("update",
                  Range((pitch - rest) / patch_side, ceil_div(n - first_row, patch_side))
                      .in_groups_of(across, down),
                  matrix, pitch, n, order, first_row, rest, lower, upper);
  }
  const List<std::uint64_t> by_column = sums.download();
  return {std::reduce(by_column.begin(), by_column.end())};
}

const Engine engine("decompose.opencl", "blocked elimination with four-way dot products",
                    "decompose.cl", solve);

}  // namespace
}  // namespace puzzler::decompose
