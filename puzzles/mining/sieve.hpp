// A cheap test that nearly every nonce fails, and a solution passes.
//
// Rotating is multiplying modulo 2^64 - 1. So, unless an addition overflows (one round in 2^33),
// the digest is the sum of every round's (a AND b), rotated left by 7 for each later round. Adding
// up only the high words of those terms takes a shift and an addition a round, where the digest
// takes five operations. That estimate falls short by the carries, and by the terms that are too
// small to be worth adding. A nonce that passes has its true digest computed.
#pragma once

#include <algorithm>
#include <bit>

#include "kernels/mining_shared.h"
#include "puzzles/mining/puzzle.hpp"

namespace puzzler::mining {

/// The rotation of a round's term, from the number of rounds after it.
constexpr std::uint32_t rotation(std::uint32_t later_rounds) { return 7 * later_rounds % 64; }

/// A nonce passes if `start` plus the high words of its terms, modulo 2^32, is at most `limit`.
struct Sieve {
  std::uint32_t start;
  std::uint32_t limit;
};

inline Sieve make_sieve(const Input& input) {
  const std::uint64_t left_out = (input.rounds / 64 + std::uint64_t{1}) << least_rotation;
  const std::uint64_t shortfall = left_out + input.rounds + 1;
  const std::uint64_t first = std::rotl(first_digest, static_cast<int>(rotation(input.rounds)));
  return {static_cast<std::uint32_t>((first >> 32) + shortfall),
          static_cast<std::uint32_t>(
              std::min<std::uint64_t>((input.target >> 32) + shortfall, UINT32_MAX))};
}

}  // namespace puzzler::mining
