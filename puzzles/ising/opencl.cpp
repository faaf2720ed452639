// The OpenCL engine makes two launches a step and never waits for them. The first flips the last
// step's clusters and labels each tile in local memory, with the bonds of 32 sites in a word; the
// second joins the tiles.
#include "puzzler/opencl.hpp"
#include "kernels/ising_shared.h"
#include "puzzles/ising/puzzle.hpp"
#include "puzzles/shared/groups.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::ising {
namespace {

Output solve(const Input& input, Device& device) {
  const std::uint32_t n = input.n;
  const std::uint64_t across = ceil_div(n, tile_width);
  const std::uint64_t down = ceil_div(n, tile_height);
  auto parents = device.zeroes<std::uint32_t>("parents", {n, n});
  auto last_parents = device.zeroes<std::uint32_t>("last step's parents", {n, n});
  const auto spins = device.allocate<std::uint32_t>("spins", {across, n});
  const auto labels =
      device.allocate<std::uint16_t>("labels", {across, down, tile_width * tile_height});
  const auto components = device.zeroes<std::uint32_t>("components", n);

  const std::uint64_t group =
      group_size(device, "label_tiles", tile_width * tile_height / sites_per_item, 1);
  const auto hash = [&](Kind kind, std::uint32_t step) {
    return Hash(input.seed, kind, step).state;
  };

  // One more step than is wanted counts the last.
  for (std::uint32_t step = 0; step <= n; ++step, std::swap(parents, last_parents)) {
    const std::uint32_t right = hash(Kind::bond_right, step);
    const std::uint32_t below = hash(Kind::bond_down, step);
    const std::uint32_t spin = step == 0 ? hash(Kind::first_spin, 0) : hash(Kind::flip, step - 1);
    device.launch("label_tiles", Range(across * group, down).in_groups_of(group, 1), n, step, spin,
                  right, below, input.cutoff, last_parents, spins, labels, parents, components);
    if (step < n)
      device.launch("join_tiles", {n, down + across}, right, below, input.cutoff, spins, parents);
  }
  return {components.download()};
}

const Engine engine("ising.opencl", "union-find in tiles of local memory, then across them",
                    "ising.cl", solve);

}  // namespace
}  // namespace puzzler::ising
