// Cuts the problem at long matches that some cheapest path provably follows, in linear time.
//
// A greedy search finds a path made of long runs, the *anchors*, and gaps. A *seed* is a short
// piece of an anchor that occurs nowhere else in b. A path that does not touch an anchor must pay
// at least 1 for each of its seeds. So if every anchor has as many seeds as the gaps on either side
// of it cost, then avoiding any series of anchors is never cheaper than following them, and the
// distance is the sum of the gaps' distances. An anchor with too few seeds is dropped, which joins
// two gaps.
#pragma once

#include <vector>

#include "puzzles/edit_distance/table.hpp"

namespace puzzler::edit_distance {

/// Tables whose distances add up to this one's. If there are no anchors, that is just this one.
std::vector<Table> cut_at_anchors(Table table);

}  // namespace puzzler::edit_distance
