#include "grade/marks/scale.hpp"

#include <algorithm>
#include <cmath>

namespace puzzler::grade {
namespace {

/// Between two speeds that are any closer, a mark would be all noise.
constexpr double least_speed_up = 1.25;
constexpr double assumed_span = 3;

}  // namespace

double mark_in_bands(const Points& bands, double score) {
  const auto above = std::find_if(bands.begin(), bands.end(),
                                  [&](const auto& point) { return point.first > score; });
  if (above == bands.begin()) return 0;
  const auto& [from_score, from_mark] = above[-1];
  if (above == bands.end()) return from_mark;
  return std::lerp(from_mark, above->second, (score - from_score) / (above->first - from_score));
}

std::optional<Scale> Scale::load(const Plan& plan, const Conditions& conditions) {
  const Words engines = baseline_engines(conditions.rules);
  if (engines.empty() || !has_baselines(plan, conditions)) return std::nullopt;
  const auto read = [&](const std::string& engine) {
    return grade::load<Baseline>(baseline_file(plan, conditions, engine)).value();
  };
  if (engines.size() == 1) return Scale{read(engines[0])};
  return Scale{read(engines[0]), engines[1], read(engines[1])};
}

double Scale::doublings(const Pace& pace) const {
  return std::log2(pace.speed / reference.pace.speed);
}

bool Scale::has_top() const { return built_in.pace.speed > least_speed_up * reference.pace.speed; }

double Scale::span() const { return has_top() ? doublings(built_in.pace) : assumed_span; }

Points Scale::points(const PuzzleRules& rules) const {
  if (rules.relative_bands.empty()) return {{0, 0}, {span(), 100}};
  Points points;
  for (const RelativeBand& band : rules.relative_bands)
    points.emplace_back(band.share * span() + std::log2(band.factor), band.mark);
  // Whatever the machine, a speed earns at least the mark that its band promises.
  for (std::size_t i = points.size() - 1; i-- > 0;)
    points[i].first = std::min(points[i].first, points[i + 1].first);
  return points;
}

double Scale::uncertainty(const Pace& pace) const {
  const double share = has_top() ? std::clamp(doublings(pace) / span(), 0.0, 1.0) : 0;
  return std::log2(1 + std::hypot(pace.speed_uncertainty,
                                  (1 - share) * reference.pace.speed_uncertainty,
                                  share * built_in.pace.speed_uncertainty));
}

}  // namespace puzzler::grade
