// The OpenCL engine keeps a tile in its work-group's registers for a round of up to sixteen steps,
// at four operations a cell, and only the edges of each item's patch pass through local memory.
// Tiles that the heat has not reached sleep (plate.hpp). A plate that is too large for the device
// passes through it several times, in strips with deep halos.
#include <algorithm>

#include "puzzles/heat_world/layout.hpp"
#include "puzzles/heat_world/plate.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::heat_world {
namespace {

/// As in the kernels.
struct Grid {
  std::uint32_t pitch;
  std::uint32_t halo;
  std::uint32_t tile_side;
  std::uint32_t tiles_across;
  std::uint32_t tiles_down;
};

/// Some rows of the plate, on the device. Heat spreads wrongly from an edge that is not the
/// plate's.
class Strip {
 public:
  Strip(Device& device, const Layout& layout, const Rule& rule, std::uint64_t n,
        std::span<const float> heat, std::span<const std::uint8_t> codes)
      : device_(device),
        layout_(layout),
        rule_(rule),
        n_(n),
        rows_(heat.size() / n),
        grid_{static_cast<std::uint32_t>(layout.padded(n)), static_cast<std::uint32_t>(layout.halo),
              static_cast<std::uint32_t>(layout.tile_side),
              static_cast<std::uint32_t>(ceil_div(n, layout.tile_side)),
              static_cast<std::uint32_t>(ceil_div(rows_, layout.tile_side))},
        given_(device.upload("given heat", heat)),
        heat_(device.allocate<float>("heat", padded())),
        next_(device.allocate<float>("next heat", padded())),
        codes_(device.allocate<std::uint8_t>("codes", padded())) {
    device.launch("pad", padded(), grid_, n, rows_, given_,
                  device.upload("given codes", codes, Access::read_only), heat_, next_, codes_);
  }

  void advance(std::uint64_t steps) {
    if (layout_.group_side == 0) {
      for (; steps > 0; --steps, std::swap(heat_, next_)) {
        device_.launch("run_step", {n_, rows_}, grid_, rule_, codes_, heat_, next_);
      }
    } else {
      advance_tiles(steps);
    }
    device_.launch("unpad", {n_, rows_}, grid_, codes_, heat_, given_);
  }

  void read(Part rows, float* into) const {
    given_.read(std::span(into, rows.count * n_), {rows.first * n_, rows.count * n_});
  }

 private:
  [[nodiscard]] Extent padded() const { return {grid_.pitch, layout_.padded(rows_)}; }

  void advance_tiles(std::uint64_t steps) {
    const std::uint64_t tiles = std::uint64_t{grid_.tiles_across} * grid_.tiles_down;
    const std::uint64_t rounds = ceil_div(steps, layout_.halo);
    const auto is_awake = device_.zeroes<std::uint32_t>("is awake", tiles);
    const auto awake = device_.allocate<std::uint32_t>("awake tiles", tiles);
    const auto counts = device_.zeroes<std::uint32_t>("counts of tiles", 2 * (rounds + 1));
    device_.launch("wake_first", {grid_.pitch / patch_side, layout_.padded(rows_) / patch_side},
                   grid_, rule_.quiet, heat_, is_awake, awake, counts);

    const std::uint64_t side = layout_.group_side;
    const DeviceInfo& info = device_.info();
    const std::uint64_t groups =
        std::min<std::uint64_t>(tiles, info.compute_units * (info.is_gpu ? 1 : 4));
    for (std::uint64_t round = 0; round < rounds; ++round, std::swap(heat_, next_)) {
      device_.launch("run_round", Range(groups * side, side).in_groups_of(side, side), grid_, rule_,
                     round, std::min(layout_.halo, steps - round * layout_.halo), codes_, heat_,
                     next_, is_awake, awake, counts, Local<float>(side * side * edge_floats));
    }
  }

  Device& device_;
  Layout layout_;
  Rule rule_;
  std::uint64_t n_;
  std::uint64_t rows_;
  Grid grid_;
  Buffer<float> given_;
  Buffer<float> heat_;
  Buffer<float> next_;
  Buffer<std::uint8_t> codes_;
};

Output solve(const Input& input, Device& device) {
  const std::uint64_t n = input.n;
  const Plate plate = survey(input);
  const Layout layout = fit_layout(device, n);
  // A pass takes as many steps as its strips have rows of halo.
  const bool fits = layout.strip_rows >= n;
  const std::uint64_t steps_per_pass = fits ? n : layout.strip_rows / 4;
  const std::uint64_t kept_rows = fits ? n : layout.strip_rows - 2 * steps_per_pass;

  List<float> heat;
  for (std::uint64_t done = 0; done < n; done += steps_per_pass) {
    const std::span<const float> before = done == 0 ? input.heat : heat;
    const std::uint64_t steps = std::min(steps_per_pass, n - done);
    List<float> after(n * n);
    for (std::uint64_t y = 0; y < n; y += kept_rows) {
      const std::uint64_t top = y - std::min(y, steps);
      const std::uint64_t cells = (std::min(n, y + kept_rows + steps) - top) * n;
      Strip strip(device, layout, plate.rule, n, before.subspan(top * n, cells),
                  std::span(plate.codes).subspan(top * n, cells));
      strip.advance(steps);
      strip.read({y - top, std::min(kept_rows, n - y)}, &after[y * n]);
    }
    heat = std::move(after);
  }
  return {std::move(heat)};
}

const Engine engine("heat_world.opencl", "sixteen steps a tile in registers; cold tiles sleep",
                    {"heat_world.cl", "-cl-denorms-are-zero"}, solve);

}  // namespace
}  // namespace puzzler::heat_world
