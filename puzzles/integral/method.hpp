// Chooses the nodes for a fast engine, and checks afterwards that they were good enough.
#pragma once

#include <functional>

#include "puzzles/integral/nodes.hpp"

namespace puzzler::integral {

/// The reach that is tried first. It suits any integral whose bounds take in some of the peak.
inline constexpr double usual_reach = 6;

/// `sum` adds up exp(-|y|^2 / 2) times the three weights, over all the nodes. It must round y and
/// each y^2 as the definition does, and work in double precision from there. No axis is empty.
Output integrate(const Input& input, const std::function<double(const Nodes&)>& sum);

}  // namespace puzzler::integral
