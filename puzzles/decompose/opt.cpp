// How much work each engine does.
#include "puzzler/work.hpp"
#include "puzzles/decompose/puzzle.hpp"

namespace puzzler::decompose {
namespace {

Work work(const Input& input) {
  const double n = input.n;
  const double panels = n / 64;
  return {.tbb = {.serial_steps = 6000 * n + 5 * n * n,
                  .lane_steps = n * n * n / 4,
                  .meetings = panels},
          .opencl = {.launches = 6 + 3 * panels,
                     .round_trips = 2,
                     .bytes = panels * n * n,
                     .barriers = 15 * n}};
}

const Chooser opt("decompose.opt", work);

}  // namespace
}  // namespace puzzler::decompose
