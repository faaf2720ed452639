// The fused loop again, on the host: TBB shares the rows among the cores. Skipping the unset
// columns halves the work, and leaves an inner loop that the compiler turns into SIMD.
#include <tbb/parallel_for.h>

#include "puzzler/engine.hpp"
#include "puzzles/random_projection/puzzle.hpp"

namespace {

using namespace puzzler;
using namespace puzzler::random_projection;

Output solve(const Input& input) {
  const std::uint32_t n = input.n;
  const Draws draws = draw(input);
  List<std::uint64_t> totals(n);
  tbb::parallel_for(std::uint64_t{0}, std::uint64_t{n}, [&](std::uint64_t row) {
    std::uint64_t total = 0;
    for (std::uint32_t column = 0; column < n; ++column) {
      if (draws.vector[column] == 0) continue;
      for (const std::uint32_t key : draws.keys) total += entry(n, key, row * n + column);
    }
    totals[row] = total;
  });
  return {std::move(totals)};
}

const Engine engine("random_projection.threads", "one task for each row", solve);

}  // namespace
