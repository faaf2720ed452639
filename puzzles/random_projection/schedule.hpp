// The edges and visits that the CPU engine's sweeps work through, in order of phase.
#pragma once

#include "puzzles/random_projection/sweep.hpp"

namespace puzzler::random_projection {

/// The same list serves every sweep and every block of rows.
List<Edge> list_edges(const List<std::uint32_t>& starts, const Chains& chains);

/// Makes one sweep's visits at a time, so that they are never all in memory.
class VisitLister {
 public:
  VisitLister(std::uint32_t n, const List<std::uint32_t>& columns, const Chains& chains);

  /// Room that `list` needs.
  [[nodiscard]] std::size_t scratch_size() const { return 2 * most_visits_; }

  /// The sorted visits of a sweep to the block that begins at `first_row`; a part of `scratch`.
  std::span<const Visit> list(std::uint32_t sweep, std::uint32_t first_row,
                              std::span<Visit> scratch) const;

 private:
  std::uint32_t row_step_;
  Chains chains_;
  /// The set columns, grouped by phase modulo 128. Each offset is slot * step + phase.
  std::array<std::uint32_t, sweep_count + 1> group_starts_{};
  List<std::uint32_t> offsets_;
  List<std::uint32_t> slots_;
  List<std::uint32_t> phases_;
  std::size_t most_visits_ = 0;
};

}  // namespace puzzler::random_projection
