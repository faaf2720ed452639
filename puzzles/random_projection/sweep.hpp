// The CPU engine's inner loop, and the lists that drive it. tbb.cpp explains the method.
#pragma once

#include <array>
#include <span>

#include "puzzles/random_projection/chains.hpp"
#include "puzzles/random_projection/windows.hpp"

namespace puzzler::random_projection {

/// Sweep s serves the phases that are s modulo 128. Its table holds F for the phases that are s
/// modulo 256 in the low half of each word, and for the others in the high half.
inline constexpr std::uint32_t sweep_count = 128;

/// From `phase` on, a window starts or stops covering the point slot * step + phase.
struct Edge {
  std::uint32_t phase;
  std::uint16_t slot;
  /// The low byte of the window's start relative to the slot, plus 256 if it stops.
  std::uint16_t code;
};

/// The sweep reads this many edges ahead, so the list ends with as many that are never reached.
inline constexpr std::size_t edge_lookahead = 4;

/// One set column for one chain, whose first link is at the point slot * step + phase.
struct Visit {
  std::uint32_t phase;
  std::uint32_t chain_and_slot;
};

/// In words; the widest vector used. Tables and rows of sums have this much padding.
inline constexpr std::size_t vector_padding = 16;

/// One pass through the phases.
class Sweep {
 public:
  /// `edges` are sorted by phase. `table` is scratch space.
  Sweep(std::uint32_t index, const Edge* edges, std::span<std::uint32_t> table);

  /// Adds each visit's `length` values of F to the row of `sums` for its chain. The visits of all
  /// calls together must be sorted by phase.
  void advance(std::span<const Visit> visits, std::uint32_t length, std::uint32_t* sums,
               std::size_t stride);

 private:
  const Edge* next_edge_;
  std::uint32_t* table_;
  std::array<std::uint32_t, 512> change_by_code_;
};

}  // namespace puzzler::random_projection
