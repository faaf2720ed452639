// The definition of mining, written plainly.
#pragma once

#include <algorithm>

#include "puzzler/log.hpp"
#include "puzzles/mining/puzzle.hpp"

namespace puzzler::mining::plain {

inline Output solve(const Input& input) {
  const auto expected = static_cast<std::uint64_t>(std::min(expected_tries(input), 0x1p63));
  std::uint64_t j = 0;
  for (; digest(input, j * nonce_step) >= input.target; ++j) {
    if (j % 4096 == 0) report_progress(j, j + expected);  // Past tries bring the end no nearer.
  }
  return {j * nonce_step};
}

}  // namespace puzzler::mining::plain
