#include "measure/score.hpp"

#include <algorithm>
#include <array>

#include "base/numbers.hpp"
#include "puzzler/log.hpp"
#include "run/solve.hpp"

namespace puzzler {
namespace {

/// A strong check is worth a little of the cap, but there are hundreds to make.
constexpr double checks_per_cap = 3000;

/// Checking can take fifty times as long as a GPU's solve. So a third of the cap is shared out over
/// the ladder, and an answer whose check is not yet paid for has only its shape checked.
class LadderChecks {
 public:
  explicit LadderChecks(const ScoreRules& rules) : rules_(rules) {}

  Verify check(const Document& input, const Placement& solver, const Solution& solution,
               double solved_seconds, std::string_view where) {
    const double start = now_seconds();
    const double earned =
        rules_.cap_seconds * (0.1 + 0.25 * solved_seconds / rules_.budget_seconds);
    Verifier thorough(input, rules_.method, rules_.cap_seconds / checks_per_cap, true);
    Verifier glance(input, Verify::none, 0, false);
    const double forecast = thorough.seconds_to_check(solver);
    const bool is_affordable = rules_.method != Verify::automatic ||
                               discount_ * forecast <= std::max(earned - spent_, solution.seconds);
    const Verify method = (is_affordable || discount_ == 0 ? thorough : glance)
                              .require_right(solver, solution.output, where);
    const double seconds = now_seconds() - start;
    spent_ += seconds;
    if (method != Verify::none) discount_ = seconds < forecast ? seconds / forecast : 1;
    return method;
  }

 private:
  const ScoreRules& rules_;
  double spent_ = 0;
  /// How far the last check fell short of its forecast. The first is always made.
  double discount_ = 0;
};

}  // namespace

std::optional<Document> ladder_input(const PuzzleEntry& puzzle, std::uint32_t step, double u,
                                     std::uint32_t seed) {
  const double scale = std::max<double>(
      puzzle.min_scale, puzzle.schedule ? puzzle.schedule(step, u) : 20 + 20 * step + 5 * u);
  try {
    if (scale < max_scale + 1.0)
      return generate_input(puzzle, static_cast<std::uint32_t>(scale), seed);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::usage) throw;
  }
  return std::nullopt;
}

std::string_view name_of(LadderEnd end) {
  constexpr std::array<std::string_view, 6> names{"unfinished", "budget", "cap",
                                                  "memory",     "size",   "failures"};
  return names.at(static_cast<std::size_t>(end));
}

void Score::add(std::uint32_t scale, double solve_seconds, double budget_seconds) {
  if (seconds + solve_seconds <= budget_seconds) {
    value = ++solved;
    largest_scale = scale;
    seconds += solve_seconds;
    return;
  }
  end = LadderEnd::budget;
  if (seconds + solve_seconds <= 1.5 * budget_seconds)
    value += (budget_seconds - seconds) / solve_seconds;
}

Score climb_ladder(const EngineEntry& engine, const Settings& settings, const ScoreRules& rules,
                   const std::function<void(const Score&, const Placement&)>& on_step) {
  const PuzzleEntry& puzzle = find_puzzle(engine.puzzle_name());
  const double deadline = now_seconds() + rules.cap_seconds;
  Random random(rules.seed);
  Score score;
  LadderChecks checks(rules);
  try {
    while (score.end == LadderEnd::unfinished) {
      const double u = random.real();
      const std::uint32_t seed = random.next();
      const std::optional<Document> input = ladder_input(puzzle, score.solved + 1, u, seed);
      if (!input) {
        score.end = LadderEnd::size;
        break;
      }
      // A whole ladder repays opening a GPU.
      Solver solver(engine, *input, settings, Startup::ignored);
      const Solution solution = solver.solve();
      ++score.checked[checks.check(*input, solver.placement(), solution, score.seconds,
                                   fmt::format("at n = {} with seed {}", input->scale, seed))];
      score.add(input->scale, solver.setup_seconds() + solution.seconds, rules.budget_seconds);
      if (score.end == LadderEnd::unfinished && now_seconds() > deadline)
        score.end = LadderEnd::cap;
      on_step(score, solver.placement());
    }
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::memory && error.kind() != ErrorKind::device_memory) throw;
    log_line(LogLevel::info, "the ladder ends here: {}", error.what());
    score.end = LadderEnd::memory;
  }
  return score;
}

}  // namespace puzzler
