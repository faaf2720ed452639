// Size arithmetic that cannot wrap, and a clock.
#pragma once

#include <chrono>
#include <cstdint>
#include <limits>

namespace puzzler {

inline constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

/// a·b, or `unlimited` if that does not fit: no limit admits such a size.
constexpr std::uint64_t saturating_product(std::uint64_t a, std::uint64_t b) {
  std::uint64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? unlimited : product;
}

constexpr std::uint64_t saturating_sum(std::uint64_t a, std::uint64_t b) {
  return a > unlimited - b ? unlimited : a + b;
}

constexpr std::uint64_t divide_up(std::uint64_t a, std::uint64_t b) {
  return a / b + (a % b != 0 ? 1 : 0);
}

/// Seconds on a clock that never goes back.
inline double now_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace puzzler
