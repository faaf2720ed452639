#include "puzzles/random_projection/chains.hpp"

#include <cmath>
#include <cstdlib>

#include "puzzles/random_projection/sweep.hpp"

namespace puzzler::random_projection {
namespace {

// Measured costs, in cycles.
constexpr double per_edge = 3.5;
constexpr double per_visit = 60;
constexpr double per_link = 0.25;

double visit_cycles(std::uint32_t n, const Chains& chains) {
  return n / 2.0 * chains.count * (per_visit + per_link * (chains.length + 4));
}

/// Few long chains make few visits, but wind further round the circle and so meet more edges.
double cycles(std::uint32_t n, const Chains& chains) {
  const auto slots = static_cast<double>(chains.slots());
  const double edges = slots * (2.0 * n * chains.step / circle + 16);
  return sweep_count * edges * per_edge + visit_cycles(n, chains);
}

}  // namespace

Chains choose_chains(std::uint32_t n, std::uint32_t rows) {
  Chains best{rows, 1, 1U << 31, false};  // Chains of one row take any step.
  double least = cycles(n, best);
  for (std::uint32_t count = 1; count < rows; ++count) {
    const std::int64_t step = static_cast<std::int32_t>(column_step * n * count);
    const Chains chains{count, (rows + count - 1) / count,
                        static_cast<std::uint32_t>(std::abs(step)), step < 0};
    if (visit_cycles(n, chains) > 2 * least) break;
    if (step == 0 || chains.slots() > (1U << slot_bits) || cycles(n, chains) >= least) continue;
    best = chains;
    least = cycles(n, chains);
  }
  return best;
}

}  // namespace puzzler::random_projection
