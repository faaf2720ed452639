// ising_spin: several runs of a stochastic spin automaton on an n x n torus, reporting statistics
// of the total spin at each step. That is runs * steps * n^2 updates, and in effect every total
// must be exact. See docs/puzzles/ising_spin.md.
#pragma once

#include <cstdint>

#include "puzzler/fields.hpp"

namespace puzzler::ising_spin {

struct Input {
  std::uint32_t n;
  std::uint32_t seed;
  std::uint32_t steps;
  std::uint32_t runs;
  /// By the number of neighbours that are up, plus 5 if the cell is.
  List<std::uint32_t> table;
  Fields fields() {
    return {{"n", &n}, {"seed", &seed}, {"steps", &steps}, {"runs", &runs}, {"table", &table}};
  }
};

struct Output {
  List<double> level;
  List<double> spread;
  Fields fields() { return {{"level", &level}, {"spread", &spread}}; }
};

/// A cell starts up if its draw is below this.
inline constexpr std::uint32_t start_threshold = (1U << 31) + 4096;

}  // namespace puzzler::ising_spin
