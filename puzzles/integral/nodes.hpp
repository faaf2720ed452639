// The points at which the fast engines evaluate the integrand, which is exp(-|y|^2 / 2) scaled.
//
// Where that is smooth, a block of B equally spaced points is replaced by the three weighted nodes
// that sum every polynomial of degree 5 exactly. If the exponent has slope at most s and curvature
// a along an axis, the relative error of a block of length L is below z^6 e^z / 2016000, for z = (s
// + sqrt(6a)) L. Blocks are as long as keeps that within a thirtieth of the allowance, so a finer
// grid needs no more nodes.
#pragma once

#include <array>
#include <optional>

#include "puzzles/integral/puzzle.hpp"

namespace puzzler::integral {

struct Axis {
  List<float> places;
  List<float> weights;
};

using Nodes = std::array<Axis, 3>;

/// Every point of the grid, with weight 1.
Nodes whole_grid(const Input& input);

/// Fewer nodes; or nothing, if the definition's own rounding of y could matter. That is judged for
/// terms whose root-mean-square |y| is at most `reach`, and may take 0.3 of the allowance.
std::optional<Nodes> coarse_grid(const Input& input, double reach);

}  // namespace puzzler::integral
