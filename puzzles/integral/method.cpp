#include "puzzles/integral/method.hpp"

#include <numbers>
#include <numeric>

#include "puzzler/log.hpp"
#include "puzzles/shared/parallel.hpp"

namespace puzzler::integral {
namespace {

/// Beyond this |y|, a term is 0 in single precision.
constexpr double furthest_reach = 16;

/// One plane's terms, with every rounding of the definition.
double rounded_plane(const Input& input, const Nodes& grid, float x0) {
  const List<float>& m = input.matrix;
  const float h = spacing(input);
  const auto factor = [h](float square) {
    return static_cast<float>(std::exp(double{-square / 2}) / std::sqrt(2 * std::numbers::pi)) * h;
  };
  double total = 0;
  for (const float x1 : grid[1].places) {
    std::array<float, 3> start{};
    for (std::size_t i = 0; i < 3; ++i)
      start[i] = input.shift[i] + m[3 * i] * x0 + m[3 * i + 1] * x1;
    for (const float x2 : grid[2].places) {
      const std::array y{start[0] + m[2] * x2, start[1] + m[5] * x2, start[2] + m[8] * x2};
      if (y[0] * y[0] + y[1] * y[1] + y[2] * y[2] > furthest_reach * furthest_reach) continue;
      total += factor(y[0] * y[0]) * factor(y[1] * y[1]) * factor(y[2] * y[2]);
    }
  }
  return total;
}

double rounded_total(const Input& input) {
  log_line(LogLevel::verbose,
           "the rounding of each term matters here, so the host follows the definition");
  const Nodes grid = whole_grid(input);
  List<double> planes(grid[0].places.size());
  for_each_index(planes.size(),
                 [&](std::size_t i) { planes[i] = rounded_plane(input, grid, grid[0].places[i]); });
  return std::accumulate(planes.begin(), planes.end(), 0.0);
}

}  // namespace

Output integrate(const Input& input, const std::function<double(const Nodes&)>& sum) {
  double points = 1;
  for (std::size_t axis = 0; axis < 3; ++axis)
    points *= static_cast<double>(points_along(input, axis));
  if (points == 0) return {0};
  // From r = 21 the allowance covers a term's eight roundings, even if they all go one way.
  if (input.r <= 20) return {rounded_total(input)};

  const double scale = std::pow(spacing(input) / std::sqrt(2 * std::numbers::pi), 3);
  const auto all_underflow = [&](double found) { return found * scale < 0x1p-156; };
  const auto underflow_matters = [&](double found) {
    return points * 0x1p-148 > found * scale * strict_allowance(input) / 16;
  };

  for (const double reach : {usual_reach, furthest_reach}) {
    const std::optional<Nodes> nodes = coarse_grid(input, reach);
    if (!nodes) break;
    const double found = sum(*nodes);
    if (reach == furthest_reach && all_underflow(found)) return {0};
    // The mean of |y|^2, weighted by the terms, is at most 2 log(points / found).
    if (2 * std::log(points / found) <= reach * reach && !underflow_matters(found))
      return {found * scale};
  }
  const double found = sum(whole_grid(input));
  if (all_underflow(found)) return {0};
  return {underflow_matters(found) ? rounded_total(input) : found * scale};
}

}  // namespace puzzler::integral
