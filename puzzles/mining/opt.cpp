// The forecasts are fitted to the times that run/placement.cpp prints.
#include "puzzler/engine.hpp"
#include "puzzles/mining/puzzle.hpp"

namespace puzzler::mining {
namespace {

Forecast forecast(const Input& input) {
  const double rounds = expected_work(input);
  const double one_try_on_a_gpu = 6e-8 * input.rounds;
  return {.tbb_serial_seconds = std::min(2e-10 * rounds, 5e-5),
          .tbb_parallel_seconds = 4e-10 * rounds,
          .opencl_cpu_seconds = 3e-10 * rounds,
          .opencl_gpu_seconds = 3.2e-5 + one_try_on_a_gpu + 5e-13 * rounds};
}

const Engine engine("mining.opt", "whichever of .tbb and .opencl will finish first", forecast);

}  // namespace
}  // namespace puzzler::mining
