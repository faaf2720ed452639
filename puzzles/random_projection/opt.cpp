// How much work each engine does.
#include <algorithm>
#include <cmath>

#include "puzzler/work.hpp"
#include "puzzles/random_projection/puzzle.hpp"

namespace puzzler::random_projection {
namespace {

Work work(const Input& input) {
  const double n = input.n;
  const double visits = std::pow(n, 4.0 / 3);
  return {.tbb = {.serial_steps = std::min(n * n * n, 1e6) + 30 * visits,
                  .steps = 400 * visits + n * n / 2,
                  .meetings = 6},
          .opencl = {.host = {.serial_steps = 15 * n},
                     .launches = 5,
                     .round_trips = 2,
                     .steps = 24 * n * n,
                     .waits = 150}};
}

const Chooser opt("random_projection.opt", work);

}  // namespace
}  // namespace puzzler::random_projection
