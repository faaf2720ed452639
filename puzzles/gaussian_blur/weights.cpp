#include "puzzles/gaussian_blur/weights.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace puzzler::gaussian_blur {

double weight(double variance, double distance) {
  return std::exp(-distance * distance / (2 * variance)) /
         std::sqrt(2 * std::numbers::pi * variance);
}

std::vector<double> direct_weights(double variance) {
  std::vector<double> weights(static_cast<std::size_t>(8 * std::sqrt(variance)) + 2);
  for (std::size_t d = 0; d < weights.size(); ++d) {
    weights[d] = std::min(weight(variance, static_cast<double>(d)), 16.0);
  }
  const double whole = 2 * std::reduce(weights.begin(), weights.end()) - weights[0];
  for (double kept = whole; weights.size() > 1; weights.pop_back()) {
    kept -= 2 * weights.back();
    if (255 * (whole * whole - kept * kept) > 0.5) break;
  }
  return weights;
}

bool turns_black(const Input& input) {
  return 255 * static_cast<double>(input.image.size()) < 2 * std::numbers::pi * input.variance;
}

}  // namespace puzzler::gaussian_blur
