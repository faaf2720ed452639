// A correct engine that uses buffers in the ways that mislead Oclgrind.
#include "puzzler/opencl.hpp"
#include "puzzles/random_projection/puzzle.hpp"

namespace puzzler::random_projection {
namespace {

Output solve(const Input& input, Device& device) {
  const Draws draws = draw(input);
  device.zeroes<std::uint8_t>("freed at once", 1);
  const auto vector = device.zeroes<std::uint8_t>("vector", input.n);
  for (std::size_t j = 0; j < input.n; ++j)
    vector.write(std::span(draws.vector).subspan(j), {j, 1});
  const auto uploaded = device.upload("uploaded", draws.keys);
  const auto keys = device.allocate<std::uint32_t>("keys", input.n);
  for (std::size_t k = 0; k < input.n; ++k) keys.copy_from(uploaded, k, {k, 1});

  const auto totals = device.allocate<std::uint64_t>("totals", input.n);
  device.launch("project", input.n, input.n, vector, keys, totals);
  return {totals.download()};
}

const Engine engine("random_projection.piecemeal", "", {"simple.cl", "-D UNUSED"}, solve);

}  // namespace
}  // namespace puzzler::random_projection
