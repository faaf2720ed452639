// Jumping ahead in the Mersenne Twister, by the polynomial method of Haramoto and others (2008).
//
// Its words obey a linear recurrence over GF(2), whose characteristic polynomial p has degree
// 19937. So if t^k = c0 + c1 t + ... modulo p, the word k places on from x[j] is c0 x[j] + c1
// x[j+1] + ...
#include <algorithm>
#include <bit>
#include <random>
#include <set>

#include "puzzler/random.hpp"

namespace puzzler {
namespace {

constexpr std::size_t twister_degree = 19937;

/// A bit for each coefficient, with room for a square.
using Polynomial = std::array<std::uint64_t, 2 * (twister_degree / 64 + 1) + 1>;

/// The powers in p below its highest. This is Matsumoto and Nishimura's formula, by Horner's rule.
std::vector<std::size_t> lower_powers() {
  using Twister = std::mt19937;
  std::set<std::size_t> powers{0};
  for (std::size_t bit = 0; bit < Twister::word_size; ++bit) {
    const std::size_t less = bit < Twister::mask_bits ? 1 : 0;
    std::set<std::size_t> next;
    const auto add = [&](std::size_t power) {
      if (!next.insert(power).second) next.erase(power);
    };
    for (const std::size_t power : powers) {
      add(power + Twister::state_size - less);
      add(power + Twister::shift_size - less);
    }
    if ((Twister::xor_mask >> bit & 1) != 0) add(0);
    powers = next;
  }
  return {powers.begin(), std::prev(powers.end())};
}

/// p's second power is far below its first, so a whole word of high terms is replaced at once.
void reduce(Polynomial& value) {
  static const std::vector<std::size_t> powers = lower_powers();
  for (std::size_t word = value.size(); word-- > twister_degree / 64;) {
    const std::size_t lowest = std::max(64 * word, twister_degree);
    const std::uint64_t high = value[word] >> lowest % 64;
    if (high == 0) continue;
    value[word] ^= high << lowest % 64;
    for (const std::size_t power : powers) {
      const std::size_t to = lowest - twister_degree + power;
      value[to / 64] ^= high << to % 64;
      value[to / 64 + 1] ^= high >> 1 >> (63 - to % 64);
    }
  }
}

/// Squaring over GF(2) moves each bit to twice its place.
std::uint64_t spread(std::uint32_t half) {
  std::uint64_t bits = half;
  for (int shift = 16; shift > 0; shift /= 2)
    bits = (bits | bits << shift) & (UINT64_MAX / ((std::uint64_t{1} << shift) + 1));
  return bits;
}

Polynomial power_of_t(std::uint64_t exponent) {
  Polynomial value{1};
  for (auto bit = static_cast<int>(std::bit_width(exponent)); bit-- > 0;) {
    Polynomial square{};
    for (std::size_t i = 0; i + 1 < square.size(); ++i) {
      const auto half = static_cast<std::uint32_t>(value[i / 2] >> (32 * (i % 2)));
      square[i] = spread(half) << (exponent >> bit & 1);
    }
    reduce(square);
    value = square;
  }
  return value;
}

}  // namespace

void Random::skip(std::uint64_t count) {
  const std::uint64_t place = used_ + count;
  if (place <= words) {
    used_ = place;
    return;
  }
  std::uint64_t blocks = (place - 1) / words;
  constexpr std::uint64_t worth_a_jump = 4096;
  if (blocks > worth_a_jump) {
    std::vector<std::uint32_t> ahead;
    for (; ahead.size() < twister_degree + words; refill())
      ahead.insert(ahead.end(), state_.begin(), state_.end());
    // The recurrence gives only the top bit of the first word, but refill() needs no more.
    const Polynomial terms = power_of_t((blocks - 1) * words);
    state_.fill(0);
    for (std::size_t i = 0; i < twister_degree; ++i) {
      if ((terms[i / 64] >> i % 64 & 1) == 0) continue;
      std::transform(state_.begin(), state_.end(), &ahead[i], state_.begin(), std::bit_xor());
    }
    blocks = 1;
  }
  for (; blocks > 0; --blocks) refill();
  used_ = (place - 1) % words + 1;
}

}  // namespace puzzler
