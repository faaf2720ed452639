// ising: n Swendsen-Wang updates of an n x n torus, reporting the number of clusters in each. That
// is n labellings of n^2 sites. The counts must be exact. See docs/puzzles/ising.md.
#pragma once

#include <bit>
#include <cstdint>

#include "puzzler/fields.hpp"

namespace puzzler::ising {

struct Input {
  std::uint32_t n;
  std::uint32_t seed;
  std::uint32_t cutoff;
  Fields fields() { return {{"n", &n}, {"seed", &seed}, {"cutoff", &cutoff}}; }
};

struct Output {
  List<std::uint32_t> components;
  Fields fields() { return {{"components", &components}}; }
};

/// What a hash decides.
enum class Kind : std::uint32_t { bond_right = 1, bond_down, flip, first_spin };

/// The hashes of one kind in one step, as a function of the site.
struct Hash {
  static constexpr std::uint32_t absorb(std::uint32_t z, std::uint32_t word) {
    return 2654435761U * std::rotl(z + 2246822519U * word, 13);
  }

  Hash(std::uint32_t seed, Kind kind, std::uint32_t step)
      : state(absorb(absorb(absorb(0, seed), static_cast<std::uint32_t>(kind)), step)) {}

  std::uint32_t operator()(std::uint32_t site) const {
    std::uint32_t z = absorb(state, site);
    z = 2246822519U * (z ^ z >> 15);
    z = 3266489917U * (z ^ z >> 13);
    return z ^ z >> 16;
  }

  std::uint32_t state;
};

}  // namespace puzzler::ising
