// integral: a Riemann sum, over the part of an r x r x r grid below three bounds, of a product of
// three normal densities. The relative error must be below r^1.5 / 10^8. See
// docs/puzzles/integral.md.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "puzzler/fields.hpp"

namespace puzzler::integral {

struct Input {
  std::int32_t r;
  List<float> shift;
  List<float> matrix;
  List<float> upper;
  Fields fields() { return {{"r", &r}, {"shift", &shift}, {"matrix", &matrix}, {"upper", &upper}}; }
};

struct Output {
  double total;
  Fields fields() { return {{"total", &total}}; }
};

inline float spacing(const Input& input) { return 12 / static_cast<float>(input.r); }

inline float grid_value(const Input& input, std::int64_t k) {
  return -6 + 12 * (static_cast<float>(k) / static_cast<float>(input.r));
}

/// How many of the grid's values are within the bound of an axis.
std::int64_t points_along(const Input& input, std::size_t axis);

inline double allowance(const Input& input) { return std::pow(input.r, 1.5) * 1e-8; }

/// The course's allowance grows until it accepts 0.
inline double strict_allowance(const Input& input) { return std::min(allowance(input), 0.01); }

}  // namespace puzzler::integral
