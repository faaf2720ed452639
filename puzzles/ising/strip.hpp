// The CPU engine's work on a strip of rows. Clusters are trees in which every site points to an
// earlier one, so that the root is the smallest.
#pragma once

#include "puzzles/ising/puzzle.hpp"

namespace puzzler::ising {

/// Rows are padded to a multiple of this.
inline constexpr std::uint32_t row_step = 8;

struct Lattice {
  Input input;
  std::size_t pitch;
  List<std::uint32_t> parents;
  /// Bit 0 is a site's spin in this step, and bit 1 its next if it proves to be a root.
  List<std::uint8_t> spins;
};

/// Gives each site of the rows the next spin of its root, which must be among them.
void spread_spins(Lattice& lattice, std::uint32_t first_row, std::uint32_t end_row);

/// Begins a step with the next spins, and joins the sites of the rows. Returns how many trees that
/// leaves.
std::uint32_t label_strip(Lattice& lattice, std::uint32_t step, std::uint32_t first_row,
                          std::uint32_t end_row);

}  // namespace puzzler::ising
