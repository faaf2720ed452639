#include "run/trial.hpp"

#include "base/numbers.hpp"
#include "host/host_memory.hpp"
#include "host/machine.hpp"
#include "run/solve.hpp"
#include "run/verify.hpp"
#include "runtime/device/runtime.hpp"

namespace puzzler {
namespace {

constexpr double least_verify_seconds = 0.25;

/// The reference would soon take all of the time, so a quicker check stands in for it. That may
/// use up some of a tolerance, so a rejection is confirmed as run_puzzle would.
Verify verify(const Solver& solver, const Document& input, const Solution& solution,
              std::string_view where) {
  const double budget =
      std::clamp(2 * solution.seconds, least_verify_seconds, verify_budget_seconds);
  Verifier verifier(input, Verify::automatic, budget, true);
  verifier.prefer_host();
  const Verification quick = verifier.check(solver.placement(), solution.output);
  if (!quick.rejection) return quick.method;
  return Verifier(input, quick.method == Verify::engine ? Verify::automatic : quick.method,
                  verify_budget_seconds, true)
      .require_right(solver.placement(), solution.output, where);
}

/// It counts only if there was an answer to get right.
void try_case(const EngineEntry& engine, const Settings& settings, const Document& input,
              TrialProgress& progress) {
  try {
    // Memory is recycled, and could hold the last case's answer.
    scrub_host_pool();
    ocl::scrub_device_pools();
    Solver solver(engine, input, settings);
    const Solution solution = solver.solve();
    progress.used_opencl = progress.used_opencl || solution.used_opencl;
    const Verify method = verify(solver, input, solution, "from " + engine.name);
    if (method == Verify::sample && !input.puzzle->sample_is_complete &&
        progress.first_sampled == 0)
      progress.first_sampled = input.scale;
    ++progress.passed;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::input || answer_to(input)) throw;
  }
}

/// Nothing if the size is beyond the puzzle or the machine, which is no fault of the engine's.
std::optional<Document> generate(const PuzzleEntry& puzzle, const Trials& trials,
                                 TrialProgress& progress) {
  // Twice the size can take four times the memory.
  if (std::isfinite(trials.seconds) && progress.passed > 0 &&
      proc_bytes("/proc/self/status", "VmHWM").value_or(0) > host_capacity_bytes() / 5) {
    progress.obstacle = "they might not fit in memory";
    return std::nullopt;
  }
  try {
    return generate_input(puzzle, progress.scale, progress.seed);
  } catch (const Error& error) {
    if (progress.passed == 0 ||
        (error.kind() != ErrorKind::usage && error.kind() != ErrorKind::memory))
      throw;
    progress.obstacle = error.what();
    return std::nullopt;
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

void run_trials(const EngineEntry& engine, const Settings& settings, const Trials& trials,
                const std::function<void(const TrialProgress&)>& note) {
  const PuzzleEntry& puzzle = find_puzzle(engine.puzzle_name());
  CasePlan plan(trials);
  TrialProgress progress;
  std::uint32_t reached = 0;
  for (std::optional<Case> next = plan.next(0); next;) {
    if (next->scale > reached) progress.largest_passed = reached;
    progress.scale = next->scale;
    progress.seed = next->seed;
    note(progress);
    const double start = now_seconds();
    if (const std::optional<Document> input = generate(puzzle, trials, progress)) {
      try_case(engine, settings, *input, progress);
    } else {
      break;
    }
    reached = next->scale;
    next = plan.next(now_seconds() - start);
    progress.skipped = plan.skipped();
  }
  progress.largest_passed = reached;
  note(progress);
}

}  // namespace puzzler
