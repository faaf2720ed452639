// The shortest OpenCL engine: upload, allocate, launch, download. Its kernel fuses making each
// entry with using it, so no matrix is ever stored.
#include "puzzler/opencl.hpp"
#include "puzzles/random_projection/puzzle.hpp"

namespace {

using namespace puzzler;
using namespace puzzler::random_projection;

Output solve(const Input& input, Device& device) {
  const Draws draws = draw(input);
  const auto vector = device.upload("vector", draws.vector);
  const auto keys = device.upload("keys", draws.keys);
  const auto totals = device.allocate<std::uint64_t>("totals", input.n);
  device.launch("project", input.n, input.n, vector, keys, totals);
  return {totals.download()};
}

const Engine engine("random_projection.simple", "one work-item for each row", "simple.cl", solve);

}  // namespace
