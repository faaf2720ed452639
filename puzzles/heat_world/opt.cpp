// How much work each engine does.
#include <algorithm>
#include <cmath>

#include "puzzler/work.hpp"
#include "puzzles/heat_world/puzzle.hpp"

namespace puzzler::heat_world {
namespace {

/// About how many cells are awake in an average step, judging by a sample of the plate.
double cells_awake(const Input& input) {
  constexpr std::uint64_t samples = 256;
  const std::uint64_t cells = input.heat.size();
  double warm = 0;
  for (std::uint64_t i = 1; i <= samples; ++i) {
    const std::uint64_t cell = i * 2654435761 % cells;
    if ((input.kinds[cell] & insulator) == 0 && input.heat[cell] != 0) ++warm;
  }
  const double round_a_source =
      std::pow(150 + 11 * std::sqrt(input.n * std::min(input.rate, 0.25F)), 2);
  return std::min<double>(cells, 4 * warm / samples * cells + 14 * round_a_source);
}

Work work(const Input& input) {
  const double n = input.n;
  const double updates = cells_awake(input) * n;
  const double rounds = n / 16;
  return {.tbb = {.serial_steps = 4e4 * n,
                  .steps = 100 * n * n,
                  .lane_steps = 20 * updates,
                  .meetings = rounds + 3},
          .opencl = {.host = {.steps = 10 * n * n, .bytes = 12 * n * n, .meetings = 2},
                     .launches = rounds + 6,
                     .round_trips = 4,
                     .bus_bytes = n * n,
                     .steps = 15 * updates,
                     .barriers = 70 * n}};
}

const Chooser opt("heat_world.opt", work);

}  // namespace
}  // namespace puzzler::heat_world
