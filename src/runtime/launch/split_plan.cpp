#include "runtime/launch/split_plan.hpp"

#include <algorithm>

#include "base/numbers.hpp"

namespace puzzler::ocl {

SplitPlan::SplitPlan(const Sides& groups, const Sides& group_shape, const LaunchLimits& limits)
    : max_groups_(std::min(limits.groups, limits.items / volume(group_shape))),
      pending_{Piece{{0, 0, 0}, groups}} {
  for (std::size_t d = 0; d < 3; ++d) {
    max_sides_[d] = std::min(limits.groups_per_side[d], limits.items_per_side / group_shape[d]);
  }
}

std::optional<Piece> SplitPlan::next(std::uint64_t max_groups) {
  if (pending_.empty()) return std::nullopt;
  Piece piece = pending_.back();
  pending_.pop_back();

  Sides cut{};
  std::uint64_t room = std::clamp<std::uint64_t>(max_groups, 1, max_groups_);
  for (std::size_t d = 0; d < 3; ++d) {
    const std::uint64_t slices = divide_up(piece.groups[d], std::min(room, max_sides_[d]));
    cut[d] = divide_up(piece.groups[d], slices);
    room /= cut[d];
  }
  // Slice the corner off the box, outermost side first. What each slice leaves is again a box.
  for (std::size_t d = 3; d-- > 0;) {
    Piece rest = piece;
    rest.first[d] += cut[d];
    rest.groups[d] -= cut[d];
    if (rest.groups[d] > 0) pending_.push_back(rest);
    piece.groups[d] = cut[d];
  }
  return piece;
}

}  // namespace puzzler::ocl
