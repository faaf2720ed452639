// decompose: bring a pseudo-random n x n matrix modulo 7 to row echelon form, taking the first row
// that will do as each pivot. That is n^3/3 products. The checksum must be exact. See
// docs/puzzles/decompose.md.
#pragma once

#include <bit>
#include <cstdint>

#include "puzzler/fields.hpp"

namespace puzzler::decompose {

struct Input {
  std::uint32_t n;
  std::uint32_t seed;
  Fields fields() { return {{"n", &n}, {"seed", &seed}}; }
};

struct Output {
  std::uint64_t checksum;
  Fields fields() { return {{"checksum", &checksum}}; }
};

/// The matrix's entry at `position` = column * n + row.
inline std::uint8_t entry(std::uint32_t seed, std::uint64_t position) {
  return 2654435761U * std::rotl(seed + 2246822519U * static_cast<std::uint32_t>(position), 13) % 7;
}

/// Of a value from 1 to 6.
constexpr std::uint8_t inverse(std::uint8_t value) { return 0x6325410 >> 4 * value & 7; }

}  // namespace puzzler::decompose
