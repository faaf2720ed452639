// The OpenCL engine makes two launches a step and never waits for them. The first counts and flips
// the last step's clusters, and labels each tile in local memory; the second joins the tiles.
#include "puzzler/opencl.hpp"
#include "puzzles/ising/puzzle.hpp"
#include "puzzles/shared/groups.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::ising {
namespace {

constexpr std::uint64_t tile_side = 32;  // As in the kernels.

Output solve(const Input& input, Device& device) {
  const std::uint32_t n = input.n;
  const auto spins = device.allocate<std::uint8_t>("spins", {n, n});
  auto parents = device.allocate<std::uint32_t>("parents", {n, n});
  auto last_parents = device.allocate<std::uint32_t>("last step's parents", {n, n});
  const auto components = device.zeroes<std::uint32_t>("components", n);
  const std::uint64_t tiles = ceil_div(n, tile_side);
  const std::uint64_t group = group_size(device, "label_tiles", 256, 1);
  const auto hash = [&](Kind kind, std::uint32_t step) {
    return Hash(input.seed, kind, step).state;
  };

  // One more step than is wanted counts the last.
  for (std::uint32_t step = 0; step <= n; ++step, std::swap(parents, last_parents)) {
    const std::uint32_t right = hash(Kind::bond_right, step);
    const std::uint32_t down = hash(Kind::bond_down, step);
    const std::uint32_t spin = step == 0 ? hash(Kind::first_spin, 0) : hash(Kind::flip, step - 1);
    device.launch("label_tiles", Range(tiles * group, tiles).in_groups_of(group, 1), n, step, spin,
                  right, down, input.cutoff, last_parents, spins, parents, components);
    if (step < n)
      device.launch("join_tiles", {n, 2 * tiles}, right, down, input.cutoff, spins, parents);
  }
  return {components.download()};
}

const Engine engine("ising.opencl", "union-find in tiles of local memory, then across them",
                    "ising.cl", solve);

}  // namespace
}  // namespace puzzler::ising
