// How much work each engine does.
#include "puzzler/work.hpp"
#include "puzzles/random_walk/puzzle.hpp"

namespace puzzler::random_walk {
namespace {

Work work(const Input& input) {
  const double moves = 1.0 * input.walks * input.steps;
  const auto edges = static_cast<double>(input.targets.items.size());
  const bool fits_cache = edges < 1e6;
  // However few the walks, each move waits for the one before.
  return {.tbb = {.serial_steps = 2 * edges + 60.0 * input.steps,
                  .steps = 8 * edges + 10 * moves,
                  .misses = fits_cache ? 0 : moves / 2,
                  .meetings = 16},
          .opencl = {.launches = 2,
                     .round_trips = 3,
                     .bus_bytes = 4 * edges,
                     .gathers = moves,
                     .waits = 1.5 * input.steps}};
}

const Chooser opt("random_walk.opt", work);

}  // namespace
}  // namespace puzzler::random_walk
