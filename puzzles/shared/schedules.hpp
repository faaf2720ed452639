// The course's ladders of sizes, for Definition::schedule. The faster a puzzle's work grows
// with its size, the gentler its ladder.
#pragma once

#include <cmath>

namespace puzzler::schedule {

inline double linear(double step, double u) { return 20 + 20 * step + 5 * u; }
inline double superlinear(double step, double u) { return 20 + std::pow(30 * step + 10 * u, 1.2); }
inline double quadratic(double step, double u) { return 50 + std::pow(30 * step + 20 * u, 2); }

/// The sizes of the 2016 course's timing runs, which have no random part.
inline auto of_2016(double exponent) {
  return [exponent](double step, double /*u*/) { return 10 * std::pow(step + 10, exponent); };
}

}  // namespace puzzler::schedule
