// An engine for `puzzler tune`, with 960 variants. Each group copies a tile of the plate and a halo
// round it to local memory, and advances it by several steps before the next launch (temporal
// blocking). More steps save launches but widen the halo, whose work is repeated; larger tiles
// repeat less but leave fewer groups to fill the device. Only timing says where the balance is.
#include <algorithm>

#include "puzzler/opencl.hpp"
#include "puzzler/tuning.hpp"
#include "puzzles/heat_world/puzzle.hpp"

namespace {

using namespace puzzler;
using namespace puzzler::heat_world;

Output solve(const Input& input, Device& device) {
  const std::int64_t n = input.n;
  const auto tiles = [n](std::int64_t side) { return (n + side - 1) / side; };
  const std::int64_t group =
      std::min<std::int64_t>(parameter("GROUP"), device.max_group_size("advance"));
  const Range range =
      Range(tiles(parameter("TILE_X")) * group, tiles(parameter("TILE_Y"))).in_groups_of(group, 1);
  const std::int64_t steps = parameter("STEPS");
  if (steps < 1) fail(ErrorKind::usage, "STEPS must be at least 1");

  const auto kinds = device.upload("kinds", input.kinds, Access::read_only);
  auto from = device.upload("heat", input.heat);
  auto to = device.allocate<float>("next heat", {n, n});
  for (std::int64_t done = 0; done < n; done += steps) {
    device.launch("advance", range, n, std::min(steps, n - done), input.rate, kinds, from, to);
    std::swap(from, to);
  }
  return {from.download()};
}

const Engine engine("heat_world.tiled", "tiles in local memory, with parameters to tune",
                    "tiled.cl", solve);

// Each has a name, its usual value, and the values to try.
const Tunable tunable("heat_world.tiled", {{"GROUP", 64, {32, 64, 128, 256}},
                                           {"TILE_X", 16, {8, 16, 32, 64}},
                                           {"TILE_Y", 16, {4, 8, 16, 32}},
                                           {"STEPS", 2, {1, 2, 4, 6, 8}},
                                           {"UNROLL", 1, {1, 2, 4}}});

}  // namespace
