// The forecasts are fitted to the times that run/placement.cpp prints.
#include "puzzler/engine.hpp"
#include "puzzles/integral/method.hpp"

namespace puzzler::integral {
namespace {

Forecast forecast(const Input& input) {
  const std::optional<Nodes> coarse = coarse_grid(input, usual_reach);
  double nodes = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    nodes *= static_cast<double>(coarse ? std::ssize(coarse->at(axis).places)
                                        : points_along(input, axis));
  }
  return {.tbb_serial_seconds = 1e-10 * nodes,
          .tbb_parallel_seconds = 1.3e-9 * nodes,
          .opencl_cpu_seconds = 1e-8 * nodes,
          .opencl_gpu_seconds = 5e-5 + 1e-11 * nodes};
}

const Engine engine("integral.opt", "whichever of .tbb and .opencl will finish first", forecast);

}  // namespace
}  // namespace puzzler::integral
