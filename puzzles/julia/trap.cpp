#include "puzzles/julia/trap.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

namespace puzzler::julia {
namespace {

using Point = std::complex<double>;

constexpr int longest_cycle = 64;
constexpr double safely_inside = 1.99;
/// Within that radius, one step's roundings in f32 add up to under 2^-20 in each part.
constexpr double rounding = 0x1p-19;

double length(Point z) { return std::sqrt(std::norm(z)); }

/// Follows a disc that holds every orbit from the first, until it lies within the first again.
bool is_trap(Point c, Point start, double radius) {
  Point centre = start;
  double spread = radius;
  for (int step = 0; step < longest_cycle; ++step) {
    if (length(centre) + spread > safely_inside) return false;
    if (step > 0 && length(centre - start) + spread < radius) return true;
    spread = (2 * length(centre) + spread) * spread + rounding;
    centre = centre * centre + c;
  }
  return false;
}

}  // namespace

Trap find_trap(const Input& input) {
  // If any cycle attracts, the orbit of 0 falls into it. It pulls hardest at its point nearest 0.
  const Point c(input.c_re, input.c_im);
  Point z = 0;
  Point nearest = 2;
  for (int left = longest_cycle + static_cast<int>(std::min(input.limit, 8192U)); left > 0;
       --left) {
    z = z * z + c;
    if (std::norm(z) > 4) return {};
    if (left <= longest_cycle && std::norm(z) < std::norm(nearest)) nearest = z;
  }
  const std::complex<float> centre(nearest);
  double radius = 0.5;
  for (int tries = 0; tries < 40; ++tries, radius *= 0.8) {
    // The margin is for the rounding in the engines' own test.
    if (is_trap(c, centre, radius))
      return {centre.real(), centre.imag(), static_cast<float>(0.999 * radius * radius), true};
  }
  return {.has_interior = true};
}

}  // namespace puzzler::julia
