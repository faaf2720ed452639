// The definition of mining, written plainly.
#pragma once

#include <algorithm>
#include <bit>

#include "puzzler/log.hpp"
#include "puzzles/mining/puzzle.hpp"

namespace puzzler::mining::plain {

inline std::uint64_t digest_of(const Input& input, std::uint64_t nonce) {
  const auto mix = [](std::uint32_t z, std::uint32_t c, std::uint32_t p, std::uint32_t q) {
    return ((z << 4) + p) ^ (z + c) ^ ((z >> 5) + q);
  };
  auto a = static_cast<std::uint32_t>(nonce);
  auto b = static_cast<std::uint32_t>(nonce >> 32);
  std::uint64_t result = first_digest;
  for (std::uint32_t done = 0; done < input.rounds; ++done) {
    const std::uint32_t c = (done + 1) * round_step;
    a += mix(b, c, input.key[0], input.key[1]);
    b += mix(a, c, input.key[2], input.key[3]);
    result = std::rotl(result, 7) + (a & b);
  }
  return result;
}

inline Output solve(const Input& input) {
  const auto expected = static_cast<std::uint64_t>(std::min(expected_tries(input), 0x1p63));
  std::uint64_t j = 0;
  for (; digest_of(input, j * nonce_step) >= input.target; ++j) {
    if (j % 4096 == 0) report_progress(j, j + expected);  // Past tries bring the end no nearer.
  }
  return {j * nonce_step};
}

}  // namespace puzzler::mining::plain
