// Cuts a grid of work-groups into launches that a device accepts. Pure arithmetic.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace puzzler::ocl {

using Sides = std::array<std::uint64_t, 3>;

/// The product of the sides, or `unlimited` if that does not fit.
std::uint64_t volume(const Sides& sides);

/// The most that one launch may hold.
struct LaunchLimits {
  std::uint64_t items_per_side;
  Sides groups_per_side;
  std::uint64_t groups;
  std::uint64_t items;
};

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
