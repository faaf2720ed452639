// A better algorithm beats more cores. An entry is r % 256 if r is below a bound, and 0 otherwise,
// where r = base(matrix) + offset(position) modulo 2^32. So once the bases are sorted, the matrices
// that are not 0 at a position lie side by side, and there are only about 16 of them.
#include <tbb/parallel_for.h>

#include <algorithm>

#include "puzzler/engine.hpp"
#include "puzzles/random_projection/puzzle.hpp"

namespace {

using namespace puzzler;
using namespace puzzler::random_projection;

Output solve(const Input& input) {
  const std::uint64_t n = input.n;
  const Draws draws = draw(input);
  List<std::uint32_t> bases = draws.keys;
  for (std::uint32_t& base : bases) base = 1664525 * base + 1013904223;
  std::sort(bases.begin(), bases.end());

  List<std::uint64_t> totals(n);
  tbb::parallel_for(std::uint64_t{0}, n, [&](std::uint64_t row) {
    const std::uint64_t bound = (((1U << 28) - 1) / n + 1) * 256;
    std::uint64_t total = 0;
    for (std::uint64_t column = 0; column < n; ++column) {
      if (draws.vector[column] == 0) continue;
      const std::uint32_t offset = 1664525U * 19937U * (row * n + column);
      // Start at the base whose r is least, and go round the circle until r reaches the bound.
      const std::uint64_t first =
          std::lower_bound(bases.begin(), bases.end(), -offset) - bases.begin();
      for (std::uint64_t k = first; k < first + n; ++k) {
        const std::uint32_t r = bases[k < n ? k : k - n] + offset;
        if (r >= bound) break;
        total += r % 256;
      }
    }
    totals[row] = total;
  });
  return {std::move(totals)};
}

const Engine engine("random_projection.quadratic", "visits only the entries that are not 0", solve);

}  // namespace
