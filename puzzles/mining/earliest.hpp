// Every engine returns the earliest success that it finds, so a search does the same work each
// time.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

#include "puzzles/mining/puzzle.hpp"

namespace puzzler::mining {

/// A try is one chain of rounds. If each is long and only a few are expected, no lane or work-item
/// can beat making them one by one.
inline std::optional<Output> try_one_by_one(const Input& input) {
  if (input.rounds < 1 << 16 || expected_tries(input) > 4) return std::nullopt;
  for (std::uint64_t nonce = 0, left = 16; left > 0; --left, nonce += nonce_step) {
    if (digest(input, nonce) < input.target) return Output{nonce};
  }
  return std::nullopt;
}

class Earliest {
 public:
  void offer(std::uint64_t attempt) {
    std::uint64_t known = attempt_;
    while (attempt < known && !attempt_.compare_exchange_weak(known, attempt)) {
    }
  }

  [[nodiscard]] bool found_before(std::uint64_t attempt) const { return attempt_ < attempt; }
  [[nodiscard]] std::uint64_t attempt() const { return attempt_; }

 private:
  std::atomic<std::uint64_t> attempt_ = UINT64_MAX;
};

}  // namespace puzzler::mining
