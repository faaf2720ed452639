// How much work each engine does.
#include <algorithm>

#include "puzzler/work.hpp"
#include "puzzles/ising_spin/puzzle.hpp"

namespace puzzler::ising_spin {
namespace {

Work work(const Input& input) {
  const double steps = input.steps + 1.0;
  const double columns = steps * input.n * input.runs;
  const double updates = columns * input.n;
  return {.tbb = {.serial_steps = std::min(200 * columns, 1e6),
                  .steps = 200 * columns,
                  .lane_steps = 22 * updates,
                  .meetings = 2},
          .opencl = {.launches = 3 + steps / 8,
                     .round_trips = 3,
                     .steps = 16 * updates,
                     .barriers = 20 * steps}};
}

const Chooser opt("ising_spin.opt", work);

}  // namespace
}  // namespace puzzler::ising_spin
