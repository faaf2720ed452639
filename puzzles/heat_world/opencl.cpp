// The OpenCL engine keeps a tile in its work-group's registers for a round of up to sixteen steps,
// at four operations a cell, and only the edges of each item's patch pass through local memory.
// Tiles that the heat has not reached sleep (plate.hpp), and do not come back over the bus. A plate
// that is too large for the device passes through it several times, in strips with deep halos.
#include "puzzles/heat_world/strip.hpp"

namespace puzzler::heat_world {
namespace {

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
      const std::uint64_t rows = std::min(n, y + kept_rows + steps) - top;
      Strip strip(device, layout, plate.rule, n, before.subspan(top * n, rows * n),
                  std::span(plate.codes).subspan(top * n, rows * n),
                  std::span(plate.warm_rows).subspan(top, done == 0 ? rows : 0));
      strip.advance(steps);
      const Part kept{y - top, std::min(kept_rows, n - y)};
      parallel_copy(before.subspan(y * n, kept.count * n), &after[y * n]);
      strip.read(kept, &after[y * n]);
    }
    heat = std::move(after);
  }
  return {std::move(heat)};
}

const Engine engine("heat_world.opencl", "sixteen steps a tile in registers; cold tiles sleep",
                    {"heat_world.cl", "-cl-denorms-are-zero"}, solve);

}  // namespace
}  // namespace puzzler::heat_world
