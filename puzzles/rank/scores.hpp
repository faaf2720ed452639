// The iteration on the host, but for the sums over edges, which are the bulk of it.
//
// The fast engines add each vertex's shares in the definition's order. Any other order would move a
// vertex with very many edges by far more than the rule allows, and could change whether it ever
// settles.
#pragma once

#include <functional>

#include "puzzles/rank/puzzle.hpp"

namespace puzzler::rank {

/// Sets each vertex's sum from the shares of the vertices that link to it. At most `sharing` are
/// not 0.
using SumShares =
    std::function<void(const List<float>& shares, std::size_t sharing, List<float>& sums)>;

Output settle(const Input& input, const SumShares& sum_shares);

}  // namespace puzzler::rank
