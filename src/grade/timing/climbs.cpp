#include "grade/timing/climbs.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "grade/machine/load.hpp"
#include "puzzler/log.hpp"

namespace puzzler::grade {
namespace {

/// A fraction of the speed.
constexpr double agreement = 0.02;
/// A climb that lasts this long, and runs smoothly, is its own average.
constexpr double long_climb_seconds = 30;
constexpr std::uint32_t max_busy_climbs = 2;

bool has_failed(const Outcome& climb) { return climb.tested > climb.accepted; }
bool is_quiet(const Outcome& climb) { return climb.pace.disturbance.empty(); }

bool is_guess(const std::vector<Outcome>& climbs) {
  return std::ranges::any_of(climbs, &Outcome::repeated_an_answer) &&
         std::ranges::any_of(climbs, &Outcome::had_output_rejected);
}

double gap(const Outcome& one, const Outcome& other) {
  const auto [slower, faster] = std::minmax(one.pace.speed, other.pace.speed);
  return faster > 0 ? 1 - slower / faster : 0;
}

/// `climbs` are in order of preference.
bool is_settled(const std::vector<Outcome>& climbs, double seconds) {
  if (!is_quiet(climbs[0])) return false;
  if (seconds >= long_climb_seconds && climbs[0].pace.speed_uncertainty <= agreement) return true;
  return climbs.size() > 1 && gap(climbs[0], climbs[1]) <= agreement;
}

Outcome combine(const std::vector<Outcome>& climbs) {
  Outcome best = climbs[0];
  best.pace.climbs = climbs.size();
  if (is_guess(climbs)) best.repeated_an_answer = best.had_output_rejected = true;
  // A quiet climb that was no faster shows that the disturbance cost nothing.
  if (std::ranges::any_of(climbs, is_quiet)) best.pace.disturbance.clear();
  const auto next = std::find_if(climbs.begin() + 1, climbs.end(), [&](const Outcome& other) {
    return is_quiet(other) || !is_quiet(best);
  });
  if (next == climbs.end()) return best;
  best.pace.speed_uncertainty = std::max(best.pace.speed_uncertainty, gap(best, *next));
  best.pace.score_uncertainty =
      std::max(best.pace.score_uncertainty, std::abs(best.score.value - next->score.value));
  return best;
}

}  // namespace

Outcome best_climb(const Plan& plan, const PuzzleRules& rules, const Entry& enter, Outputs outputs,
                   bool is_patient) {
  const Timing& timing = plan.config.timing;
  const double most = plan.marking_rule == first_rule || !rules.is_timed ? 1 : timing.climbs;
  std::vector<Outcome> climbs;
  for (std::uint32_t busy_climbs = 0; climbs.size() < most + busy_climbs;) {
    const double start = now_seconds();
    const Outcome latest = climb(plan, rules, *enter(), outputs, climbs.size());
    climbs.push_back(latest);
    std::ranges::sort(climbs, std::greater(), [](const Outcome& one) {
      return std::pair(has_failed(one), one.pace.speed);
    });
    if (latest.accepted == 0 || is_guess(climbs) || is_settled(climbs, now_seconds() - start))
      break;
    if (is_quiet(latest) || !is_patient || timing.patience_seconds == 0) continue;
    if (busy_climbs == max_busy_climbs) continue;
    log_line(LogLevel::info, "the machine was {}; waiting up to {} to time {} again",
             latest.pace.disturbance, format_seconds(timing.patience_seconds), rules.part);
    is_patient = await_quiet(timing.patience_seconds);
    if (is_patient) ++busy_climbs;
  }
  return combine(climbs);
}

}  // namespace puzzler::grade
