// A circuit with most of its gates multiplied out, so that a tick is little more than a sparse
// matrix.
#pragma once

#include <vector>

#include "puzzles/logic_sim/puzzle.hpp"

namespace puzzler::logic_sim {

/// A tick works on slots: first the registers, then the gates that were too large to multiply out.
struct Network {
  /// Row i is the slots that are summed to give slot i: its next value for a register, and its
  /// present one for a gate. Rows of one length lie together, which makes the loops over them
  /// predictable.
  Lists rows;
  /// The input's number for each register.
  List<std::uint32_t> registers;
  /// Gates from one bound up to the next read only earlier slots than those.
  std::vector<std::uint32_t> level_bounds;

  [[nodiscard]] std::size_t slots() const { return rows.size(); }
  [[nodiscard]] std::size_t levels() const { return level_bounds.size() - 1; }
};

inline constexpr std::size_t max_terms = 15;

/// A gate that sums more than `most_terms` slots keeps one of its own, so that no circuit grows by
/// more than a fixed factor. Fewer terms mean less work, but more levels.
Network flatten(const Input& input, std::size_t most_terms);

/// Only the registers that have any effect `ticks` ticks later. They read no others.
Network prune(const Network& network, std::uint32_t ticks);

}  // namespace puzzler::logic_sim
