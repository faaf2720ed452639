// For `puzzler check`: a puzzle whose output is a grid, and engines that go wrong late.
#include <unistd.h>

#include "layer/layer.hpp"
#include "puzzler/opencl.hpp"
#include "puzzler/puzzle.hpp"
#include "puzzler/work.hpp"
#include "tests/plugin/toys.hpp"

namespace puzzler::toys {
namespace {

struct Side {
  std::uint32_t n;
  Fields fields() { return {{"n", &n}}; }
};

struct Cells {
  List<std::uint32_t> cells;
  Fields fields() { return {{"cells", &cells}}; }
};

/// 2n wide and n high.
Cells ones(const Side& side) { return {List<std::uint32_t>(2 * side.n * side.n, 1)}; }

const Puzzle<Side, Cells> wall({
    .name = "wall",
    .generate =
        [](std::uint32_t scale, Random& /*random*/) {
          if (scale > 40) fail(ErrorKind::usage, "a wall is at most 40 high");
          return Side{scale};
        },
    .reference = ones,
    .reference_seconds = [](const Side& /*side*/) { return 0.0; },
    .draw_output =
        [](const Side& side, const Cells& output) {
          return Picture{2 * side.n, Palette::grey, {output.cells.begin(), output.cells.end()}};
        },
});

/// Its ladder has three inputs, and it claims that checking the last two would take an hour.
const Puzzle<Side, Cells> tedious({
    .name = "tedious",
    .generate =
        [](std::uint32_t scale, Random& /*random*/) {
          if (scale > 40) fail(ErrorKind::usage, "the size is at most 40");
          return Side{scale};
        },
    .reference = ones,
    .reference_seconds = [](const Side& side) { return side.n > 13 ? 3600.0 : 0.0; },
    .schedule = [](double step, double /*u*/) { return 13 * step; },
});
const Engine tedious_quickly("tedious.tbb", "",
                             [solve = ones](const Side& side) { return solve(side); });

const Engine tedious_device("tedious.opencl", "", "",
                            [solve = ones](const Side& side, Device& /*device*/) {
                              return solve(side);
                            });

Work tedious_work(const Side& side) {
  return {.tbb = {.steps = 1.0 * side.n}, .opencl = {.launches = 1e9}};
}
const Chooser tedious_choice("tedious.opt", tedious_work);

Cells whole_tiles(const Side& side) {
  Cells output = ones(side);
  if (side.n > 8) std::fill(output.cells.begin() + side.n / 8 * 16 * side.n, output.cells.end(), 0);
  return output;
}

Cells slow_to_sanitize(const Side& side, Device& /*device*/) {
  if (layer::instrumenting() && side.n == 3) sleep(60);
  return ones(side);
}

Everything wrong_when_large(const Everything& input) {
  Everything output = input;
  if (input.bytes.size() >= 200000) ++output.u32;
  return output;
}

const Engine tiled("wall.whole_tiles", "leaves out the rows of a partial tile", whole_tiles);
const Engine slow("wall.slow_to_sanitize", "", "", slow_to_sanitize);
const Engine large("echo.wrong_when_large", "", wrong_when_large);

}  // namespace
}  // namespace puzzler::toys
