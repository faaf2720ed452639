// How much work each engine does.
#include "puzzler/work.hpp"
#include "puzzles/julia/trap.hpp"

namespace puzzler::julia {
namespace {

Work work(const Input& input) {
  const double pixels = 1.0 * input.w * input.h;
  const Trap trap = find_trap(input);
  // An interior that no trap catches is stepped to the limit.
  const double turns = trap.has_interior && trap.radius_squared < 0 ? pixels * input.limit : 0;
  return {.tbb = {.lane_steps = 600 * pixels + 6 * turns, .meetings = 2},
          .opencl = {.host = {.bytes = 2 * pixels, .meetings = 10},
                     .launches = 2,
                     .round_trips = 1,
                     .bus_bytes = pixels,
                     .steps = 500 * pixels + 4 * turns}};
}

const Chooser opt("julia.opt", work);

}  // namespace
}  // namespace puzzler::julia
