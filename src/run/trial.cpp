#include "run/trial.hpp"

#include <cmath>
#include <set>

#include "base/numbers.hpp"
#include "host/host_memory.hpp"
#include "run/solve.hpp"
#include "run/verify.hpp"
#include "runtime/device/runtime.hpp"

namespace puzzler {
namespace {

std::uint64_t prime_from(std::uint64_t n) {
  for (std::uint64_t factor = 2; factor * factor <= n; ++factor) {
    if (n % factor == 0) return prime_from(n + 1);
  }
  return n;
}

/// It counts only if there was an answer to get right.
void try_case(const EngineEntry& engine, const Document& input, TrialProgress& progress) {
  try {
    // Memory is recycled, and could hold the last case's answer.
    scrub_host_pool();
    ocl::scrub_device_pools();
    Solver solver(engine, input);
    const Solution solution = solver.solve();
    progress.used_opencl = progress.used_opencl || solution.used_opencl;
    Verifier(input, Verify::automatic, verify_budget_seconds, true)
        .require_right(solver.placement(), solution.output, "from " + engine.name);
    ++progress.passed;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::input || answer_to(input)) throw;
  }
}

}  // namespace

std::optional<Document> answer_to(const Document& input) {
  try {
    return output_for(input, input.puzzle->reference(input.body));
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::input) throw;
    return std::nullopt;
  }
}

std::vector<std::uint32_t> awkward_sizes(std::uint32_t least, std::uint32_t most) {
  std::set<std::uint64_t> all{least, most};
  for (std::uint64_t n = 1; n <= 20; ++n) all.insert(n);
  for (std::uint64_t power = 32; power / 2 <= most; power *= 2)
    all.insert({prime_from(power / 4 * 3), power - 1, power, power + 1});
  if (least > most) return {};
  return {all.find(least), ++all.find(most)};
}

void run_trials(const EngineEntry& engine, const Trials& trials,
                const std::function<void(const TrialProgress&)>& note) {
  const PuzzleEntry& puzzle = find_puzzle(engine.puzzle_name());
  TrialProgress progress;
  for (const std::uint32_t scale : trials.sizes) {
    double quickest = INFINITY;  // The first case of a size may also compile kernels.
    for (std::uint32_t k = 0; k < trials.seeds; ++k) {
      progress.scale = scale;
      progress.seed = trials.first_seed + k;
      note(progress);
      const double start = now_seconds();
      try_case(engine, generate_input(puzzle, scale, progress.seed), progress);
      quickest = std::min(quickest, now_seconds() - start);
    }
    progress.largest_passed = scale;
    if (quickest > trials.patience_seconds && scale > 32) break;
  }
  note(progress);
}

}  // namespace puzzler
