// mining: find any 64-bit nonce whose keyed digest is below a target. That takes about
// 2^64 / target tries of `rounds` cipher rounds each. See docs/puzzles/mining.md.
#pragma once

#include <cstdint>

#include "puzzler/fields.hpp"

namespace puzzler::mining {

struct Input {
  std::uint64_t target;
  List<std::uint32_t> key;
  std::uint32_t rounds;
  Fields fields() { return {{"target", &target}, {"key", &key}, {"rounds", &rounds}}; }
};

struct Output {
  std::uint64_t nonce;
  Fields fields() { return {{"nonce", &nonce}}; }
};

inline constexpr std::uint64_t first_digest = 1234567801234567;
inline constexpr std::uint32_t round_step = 0x9E3779B9;

std::uint64_t digest(const Input& input, std::uint64_t nonce);

/// Try number j uses the nonce j * nonce_step. With few rounds, consecutive nonces would have
/// nearly equal digests. The step is odd, so every nonce has its turn.
inline constexpr std::uint64_t nonce_step = 0x9E3779B97F4A7C15;

constexpr std::uint64_t tries_to_reach(std::uint64_t nonce) {
  return nonce * 0xF1DE83E19937733D + 1;
}
static_assert(tries_to_reach(7 * nonce_step) == 8);

inline double expected_tries(const Input& input) {
  return 0x1p64 / static_cast<double>(input.target);
}

/// In rounds; starting a try costs about two.
inline double expected_work(const Input& input) {
  return expected_tries(input) * (input.rounds + 2.0);
}

}  // namespace puzzler::mining
