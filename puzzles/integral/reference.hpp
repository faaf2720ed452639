// The definition of integral, written plainly.
#pragma once

#include <cmath>
#include <numbers>

#include "puzzler/log.hpp"
#include "puzzles/integral/puzzle.hpp"

namespace puzzler::integral::plain {

inline float term(const Input& input, float x0, float x1, float x2) {
  float product = 1;
  for (std::size_t i = 0; i < 3; ++i) {
    const float* const m = &input.matrix[3 * i];
    const float y = input.shift[i] + m[0] * x0 + m[1] * x1 + m[2] * x2;
    const double q = -(y * y) / 2;
    product *= static_cast<float>(std::exp(q) / std::sqrt(2 * std::numbers::pi)) * spacing(input);
  }
  return product;
}

inline Output solve(const Input& input) {
  const auto counts = [&](std::size_t axis, std::int64_t k) {
    return k < input.r && grid_value(input, k) <= input.upper[axis];
  };
  double total = 0;
  for (std::int64_t i = 0; counts(0, i); ++i) {
    for (std::int64_t j = 0; counts(1, j); ++j) {
      for (std::int64_t k = 0; counts(2, k); ++k) {
        total += term(input, grid_value(input, i), grid_value(input, j), grid_value(input, k));
      }
    }
    report_progress(i + 1, points_along(input, 0));
  }
  return {total};
}

}  // namespace puzzler::integral::plain
