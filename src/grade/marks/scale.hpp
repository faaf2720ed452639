// From a speed to a mark. Speeds are counted in doublings of the reference's.
#pragma once

#include "grade/timing/baselines.hpp"

namespace puzzler::grade {

using Points = std::vector<std::pair<double, double>>;

/// The mark for a score, along straight lines between the bands' points. 0 below the first.
double mark_in_bands(const Points& bands, double score);

/// One part's, for one kind of submission on one kind of machine.
struct Scale {
  Baseline reference;
  std::string built_in_name{};  ///< "" if the puzzle has no built-in engine.
  Baseline built_in{};

  /// Nothing until its baselines have been timed.
  static std::optional<Scale> load(const Plan& plan, const Conditions& conditions);

  [[nodiscard]] double doublings(const Pace& pace) const;
  /// Whether the built-in engine is far enough ahead of the reference to mark by.
  [[nodiscard]] bool has_top() const;
  /// The doublings that earn 100.
  [[nodiscard]] double span() const;
  /// The part's bands, or else the usual two points, in doublings.
  [[nodiscard]] Points points(const PuzzleRules& rules) const;
  /// In doublings: the job's own, and that of the two ends.
  [[nodiscard]] double uncertainty(const Pace& pace) const;
};

}  // namespace puzzler::grade
