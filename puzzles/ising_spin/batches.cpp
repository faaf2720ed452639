#include "puzzles/ising_spin/batches.hpp"

#include <algorithm>
#include <cmath>

#include "puzzler/random.hpp"

namespace puzzler::ising_spin {

Thresholds exact_thresholds(const Input& input) {
  Thresholds thresholds{};
  for (std::size_t e = 0; e < input.table.size(); ++e) {
    // The least draw that rounds to the same float as the table's entry.
    std::uint32_t least = input.table[e];
    while (least > 0 && static_cast<float>(least - 1) == static_cast<float>(input.table[e]))
      --least;
    thresholds[e < 5 ? e : e + 3] = least;
  }
  return thresholds;
}

Output solve_in_batches(const Input& input, std::uint64_t most_runs, const RunBatch& run_batch) {
  constexpr std::uint64_t most_counts = 1 << 20;
  const std::uint64_t steps = input.steps;
  const std::uint64_t cells = std::uint64_t{input.n} * input.n;
  Output output{List<double>(steps, 0), List<double>(steps, 0)};
  if (steps == 0 || cells == 0) return output;

  const std::uint64_t batch = std::max<std::uint64_t>(1, std::min(most_runs, most_counts / steps));
  Random random(input.seed);
  for (std::uint64_t first = 0; first < input.runs; first += batch) {
    List<std::uint32_t> seeds(std::min(batch, input.runs - first));
    random.fill(seeds);
    List<std::uint64_t> ups(seeds.size() * steps);
    run_batch(seeds, ups);
    for (std::size_t run = 0; run < seeds.size(); ++run) {
      for (std::size_t t = 0; t < steps; ++t) {
        const auto total =
            static_cast<double>(static_cast<std::int64_t>(2 * ups[run * steps + t] - cells));
        output.level[t] += total;
        output.spread[t] += total * total;
      }
    }
  }
  for (std::size_t t = 0; t < steps; ++t) {
    const double level = output.level[t] /= input.steps;
    output.spread[t] = std::sqrt(output.spread[t] / input.steps - level * level);
  }
  return output;
}

}  // namespace puzzler::ising_spin
