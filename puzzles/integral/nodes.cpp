#include "puzzles/integral/nodes.hpp"

#include <algorithm>

#include "puzzler/error.hpp"

namespace puzzler::integral {
namespace {

constexpr std::int64_t least_block = 4;

double row_norm(const Input& input, std::size_t i) {
  return std::abs(double{input.matrix[3 * i]}) + std::abs(input.matrix[3 * i + 1]) +
         std::abs(input.matrix[3 * i + 2]);
}

double largest_y(const Input& input, std::size_t i) {
  return std::abs(input.shift[i]) + 6 * row_norm(input, i);
}

/// How far y can be from its exact value, in the definition and at a node together.
double rounding_of_y(const Input& input) {
  constexpr double of_a_place = 2.1e-6;
  double squares = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    squares += std::pow(10 * 0x1p-24 * largest_y(input, i) + of_a_place * row_norm(input, i), 2);
  }
  return std::sqrt(squares);
}

std::int64_t block_size(const Input& input, std::size_t axis) {
  double slope = 0;
  double curvature = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const double entry = std::abs(input.matrix[3 * i + axis]);
    slope += entry * largest_y(input, i);
    curvature += entry * entry;
  }
  const double most = 2016000 * strict_allowance(input) / 30;
  double z = std::min(3.0, std::pow(most, 1.0 / 6));
  while (std::pow(z, 6) * std::exp(z) > most) z *= 0.97;
  return static_cast<std::int64_t>(
      input.r * std::min(1.0, z / 12 / (slope + std::sqrt(6 * curvature) + 1e-9)));
}

Axis make_axis(const Input& input, std::size_t index, std::int64_t block) {
  const std::int64_t count = points_along(input, index);
  require_memory(block < least_block ? count : 3 * (count / block + 1), 24,
                 fmt::format("integral at r = {}", input.r));
  Axis axis;
  const auto add = [&](double place, double weight) {
    axis.places.push_back(static_cast<float>(place));
    axis.weights.push_back(static_cast<float>(weight));
  };
  for (std::int64_t first = 0; first < count;) {
    const std::int64_t points = std::min(block, count - first);
    if (points < least_block) {
      add(grid_value(input, first++), 1);
      continue;
    }
    const auto size = static_cast<double>(points);
    const double centre = static_cast<double>(first) + (size - 1) / 2;
    const double offset = std::sqrt((3 * size * size - 7) / 20);
    const double outer = size * (size * size - 1) / 24 / (offset * offset);
    for (const int side : {-1, 0, 1}) {
      add(-6 + 12 * (centre + side * offset) / input.r, side == 0 ? size - 2 * outer : outer);
    }
    first += points;
  }
  return axis;
}

}  // namespace

Nodes whole_grid(const Input& input) {
  return {make_axis(input, 0, 1), make_axis(input, 1, 1), make_axis(input, 2, 1)};
}

std::optional<Nodes> coarse_grid(const Input& input, double reach) {
  if (reach * rounding_of_y(input) > 0.3 * strict_allowance(input)) return std::nullopt;
  return Nodes{make_axis(input, 0, block_size(input, 0)), make_axis(input, 1, block_size(input, 1)),
               make_axis(input, 2, block_size(input, 2))};
}

}  // namespace puzzler::integral
