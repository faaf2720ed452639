// How much work each engine does.
#include "puzzler/work.hpp"
#include "puzzles/integral/method.hpp"

namespace puzzler::integral {
namespace {

Work work(const Input& input) {
  const std::optional<Nodes> coarse = coarse_grid(input, usual_reach);
  double nodes = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    nodes *= static_cast<double>(coarse ? std::ssize(coarse->at(axis).places)
                                        : points_along(input, axis));
  }
  return {.tbb = {.lane_steps = 130 * nodes, .meetings = 2},
          .opencl = {.launches = 1, .round_trips = 2, .steps = 300 * nodes}};
}

const Chooser opt("integral.opt", work);

}  // namespace
}  // namespace puzzler::integral
