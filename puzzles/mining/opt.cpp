// How much work each engine does.
#include "puzzler/work.hpp"
#include "puzzles/mining/puzzle.hpp"

namespace puzzler::mining {
namespace {

Work work(const Input& input) {
  const double rounds = expected_work(input);
  // One try is a chain of rounds, each about as long as three barriers.
  return {.tbb = {.lane_steps = 33 * rounds, .meetings = 2},
          .opencl = {.round_trips = 2, .steps = 16 * rounds, .barriers = 3.0 * input.rounds}};
}

const Chooser opt("mining.opt", work);

}  // namespace
}  // namespace puzzler::mining
