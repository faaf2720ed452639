// The forecasts are fitted to the times that run/placement.cpp prints.
#include <cmath>

#include "puzzler/engine.hpp"
#include "puzzles/gaussian_blur/weights.hpp"

namespace puzzler::gaussian_blur {
namespace {

Forecast forecast(const Input& input) {
  const auto pixels = static_cast<double>(input.image.size());
  const double sigma = std::sqrt(std::min(input.variance, widest_direct_variance));
  // Each engine slows by a step where it first has to wake the other threads.
  return {.tbb_serial_seconds = input.h > 256 ? 1e-4 : 0,
          .tbb_parallel_seconds = 1e-7 * input.h + pixels * (4e-10 + 3.3e-10 * sigma),
          .opencl_cpu_seconds = pixels * (7e-9 + 3.5e-9 * sigma),
          .opencl_gpu_seconds = pixels < 5e5 ? 8e-5 + pixels * 2e-10 : 1e-3 + pixels * 5.8e-11};
}

const Engine engine("gaussian_blur.opt", "whichever of .tbb and .opencl will finish first",
                    forecast);

}  // namespace
}  // namespace puzzler::gaussian_blur
