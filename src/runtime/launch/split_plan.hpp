// Cuts a grid of work-groups into launches that a device accepts. Pure arithmetic.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "check/records.hpp"

namespace puzzler::ocl {

using check::LaunchLimits;
using check::Sides;
using check::volume;

/// A box of work-groups.
struct Piece {
  Sides first;
  Sides groups;
};

class SplitPlan {
 public:
  /// The grid must not be empty, and one group must be within the limits.
  SplitPlan(const Sides& groups, const Sides& group_shape, const LaunchLimits& limits);

  /// The next launch, of at most `max_groups`. Together the pieces hold each group exactly once.
  /// Sides are cut evenly, so a piece is never a sliver that leaves the device idle.
  std::optional<Piece> next(std::uint64_t max_groups);

  [[nodiscard]] bool done() const { return pending_.empty(); }

 private:
  Sides max_sides_{};
  std::uint64_t max_groups_;
  std::vector<Piece> pending_;
};

}  // namespace puzzler::ocl
