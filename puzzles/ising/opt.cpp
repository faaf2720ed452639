// How much work each engine does.
#include <algorithm>

#include "puzzler/work.hpp"
#include "puzzles/ising/puzzle.hpp"

namespace puzzler::ising {
namespace {

Work work(const Input& input) {
  const double n = input.n;
  const double updates = n * n * n;
  return {
      .tbb = {.serial_steps = std::min(10 * updates, 2500 * n * n),
              .steps = 50 * updates,
              .meetings = n},
      .opencl = {.launches = 2 * n, .round_trips = 2, .steps = 300 * updates, .barriers = 200 * n}};
}

const Chooser opt("ising.opt", work);

}  // namespace
}  // namespace puzzler::ising
