// The blur is the product of two blurs in one dimension. These are their weights.
//
// Every fast engine keeps within 1 of the true sum before rounding down. So it is within 1 of the
// reference, and within 2 of any other fast engine, as checking one against another requires.
#pragma once

#include <vector>

#include "puzzles/gaussian_blur/puzzle.hpp"

namespace puzzler::gaussian_blur {

double weight(double variance, double distance);

/// Up to this variance the blur is direct; beyond it, see coarse.hpp. The radius is then 40.
inline constexpr double widest_direct_variance = 150;

/// The weights at distances 0, 1, ..., cut off where the rest add at most 0.5 to any pixel. A
/// weight that would saturate the darkest pixel is limited to one that still does.
std::vector<double> direct_weights(double variance);

/// Whether the weights are so small that even a white image would turn black. True if it is empty.
bool turns_black(const Input& input);

}  // namespace puzzler::gaussian_blur
