// How much work each engine does.
#include <cmath>

#include "puzzler/work.hpp"
#include "puzzles/gaussian_blur/weights.hpp"

namespace puzzler::gaussian_blur {
namespace {

Work work(const Input& input) {
  const auto pixels = static_cast<double>(input.image.size());
  const double sigma = std::sqrt(std::min(input.variance, widest_direct_variance));
  return {
      .tbb = {.steps = 800.0 * input.h, .lane_steps = pixels * (10 + 24 * sigma), .meetings = 4},
      .opencl = {.host = {.bytes = 2 * pixels, .meetings = 20},
                 .launches = 2,
                 .round_trips = 3,
                 .bus_bytes = 2 * pixels,
                 .steps = 40 * sigma * pixels}};
}

const Chooser opt("gaussian_blur.opt", work);

}  // namespace
}  // namespace puzzler::gaussian_blur
