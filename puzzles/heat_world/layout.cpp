#include "puzzles/heat_world/layout.hpp"

#include <algorithm>
#include <bit>

#include "puzzles/shared/groups.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::heat_world {
namespace {

Layout with_groups_of(std::uint64_t side, Device& device, std::uint64_t n) {
  const std::uint64_t halo = side == 16 ? 2 * patch_side : patch_side;
  Layout layout{side, halo, side == 0 ? patch_side : side * patch_side - 2 * halo, 0};
  // Two copies of the heat and the codes, padded; one of each as given; and the lists of tiles.
  constexpr std::uint64_t bytes_per_cell = 15;
  const std::uint64_t cells = std::min(device.info().max_buffer_bytes / sizeof(float),
                                       device.free_bytes() / bytes_per_cell);
  const std::uint64_t rows = std::max(cells / layout.padded(n), 2 * halo) - 2 * halo;
  layout.strip_rows = rows / layout.tile_side * layout.tile_side;
  return layout;
}

}  // namespace

std::uint64_t Layout::padded(std::uint64_t cells) const {
  return round_up(cells, tile_side) + 2 * halo;
}

Layout fit_layout(Device& device, std::uint64_t n) {
  const std::uint64_t most_items =
      std::min(device.max_group_size("run_round"),
               local_room(device.info()) / (edge_floats * sizeof(float)));
  // A row of items must not straddle two warps.
  for (std::uint64_t side = std::min<std::uint64_t>(16, std::bit_ceil(ceil_div(n, patch_side) + 2));
       side >= 4; side /= 2) {
    const Layout layout = with_groups_of(side, device, n);
    if (side * side <= most_items && layout.strip_rows > 0) return layout;
  }
  // If even this has no room, allocating its least strip says how much was needed.
  Layout layout = with_groups_of(0, device, n);
  layout.strip_rows = std::max(layout.strip_rows, patch_side);
  return layout;
}

}  // namespace puzzler::heat_world
