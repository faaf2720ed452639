#include "puzzles/heat_world/strip.hpp"

#include "puzzles/shared/parallel.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::heat_world {
namespace {

/// Where nearly all rows are cold, only the others cross the bus.
Buffer<float> upload_heat(Device& device, std::span<const float> heat, std::uint64_t n,
                          std::span<const std::uint8_t> warm_rows) {
  // A transfer costs as much as this many cells, however short it is.
  constexpr std::uint64_t cells_per_transfer = 1 << 17;
  const std::uint64_t warm = std::count(warm_rows.begin(), warm_rows.end(), 1);
  if (warm_rows.empty() || warm * (cells_per_transfer + 4 * n) >= heat.size())
    return device.upload("given heat", heat);
  const auto given = device.zeroes<float>("given heat", heat.size());
  for (std::uint64_t y = 0; y < warm_rows.size(); ++y) {
    if (warm_rows[y] != 0) given.write(heat.subspan(y * n), {y * n, n});
  }
  return given;
}

}  // namespace

Strip::Strip(Device& device, const Layout& layout, const Rule& rule, std::uint64_t n,
             std::span<const float> heat, std::span<const std::uint8_t> codes,
             std::span<const std::uint8_t> warm_rows)
    : device_(device),
      layout_(layout),
      rule_(rule),
      n_(n),
      rows_(heat.size() / n),
      grid_{static_cast<std::uint32_t>(layout.padded(n)), static_cast<std::uint32_t>(layout.halo),
            static_cast<std::uint32_t>(layout.tile_side),
            static_cast<std::uint32_t>(ceil_div(n, layout.tile_side)),
            static_cast<std::uint32_t>(ceil_div(rows_, layout.tile_side))},
      given_(upload_heat(device, heat, n, warm_rows)),
      heat_(device.allocate<float>("heat", padded())),
      next_(device.allocate<float>("next heat", padded())),
      codes_(device.allocate<std::uint8_t>("codes", padded())),
      is_awake_(device.zeroes<std::uint32_t>("is awake", {grid_.tiles_across, grid_.tiles_down})) {
  device.launch("pad", padded(), grid_, n, rows_, given_,
                device.upload("given codes", codes, Access::read_only), heat_, next_, codes_);
}

void Strip::advance(std::uint64_t steps) {
  if (layout_.group_side != 0) return advance_tiles(steps);
  is_awake_.write(List<std::uint32_t>(is_awake_.size(), 1));
  for (; steps > 0; --steps, std::swap(heat_, next_))
    device_.launch("run_step", {n_, rows_}, grid_, rule_, codes_, heat_, next_);
}

void Strip::advance_tiles(std::uint64_t steps) {
  const std::uint64_t tiles = is_awake_.size();
  const std::uint64_t rounds = ceil_div(steps, layout_.halo);
  const auto awake = device_.allocate<std::uint32_t>("awake tiles", tiles);
  const auto counts = device_.zeroes<std::uint32_t>("counts of tiles", 2 * (rounds + 1));
  device_.launch("wake_first", {grid_.pitch / patch_side, layout_.padded(rows_) / patch_side},
                 grid_, rule_.quiet, heat_, is_awake_, awake, counts);

  const std::uint64_t side = layout_.group_side;
  const DeviceInfo& info = device_.info();
  const std::uint64_t groups =
      std::min<std::uint64_t>(tiles, info.compute_units * (info.is_gpu ? 1 : 4));
  for (std::uint64_t round = 0; round < rounds; ++round, std::swap(heat_, next_)) {
    device_.launch("run_round", Range(groups * side, side).in_groups_of(side, side), grid_, rule_,
                   round, std::min(layout_.halo, steps - round * layout_.halo), codes_, heat_,
                   next_, is_awake_, awake, counts, Local<float>(side * side * edge_floats));
  }
}

void Strip::read(Part rows, float* into) const {
  const std::uint64_t side = layout_.tile_side;
  const List<std::uint32_t> is_awake = is_awake_.download();
  List<std::uint32_t> tiles;
  for (std::uint32_t tile = 0; tile < is_awake.size(); ++tile) {
    if (is_awake[tile] != 0) tiles.push_back(tile);
  }
  device_.launch("collect", {side * side, tiles.size()}, grid_, n_, rows_,
                 device_.upload("tiles", tiles), codes_, heat_, given_, next_);
  List<float> answers(side * side * tiles.size());
  next_.read(answers);

  for_pieces(tiles.size(), (1 << 17) / (side * side), [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      const std::uint64_t x = tiles[i] % grid_.tiles_across * side;
      const std::uint64_t top = tiles[i] / grid_.tiles_across * side;
      for (std::uint64_t y = std::max(top, rows.first);
           y < std::min(top + side, rows.first + rows.count); ++y)
        std::copy_n(&answers[(i * side + y - top) * side], std::min(side, n_ - x),
                    into + (y - rows.first) * n_ + x);
    }
  });
}

}  // namespace puzzler::heat_world
