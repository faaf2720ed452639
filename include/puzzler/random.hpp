// The random stream that puzzles are defined by.
#pragma once

#include <algorithm>
#include <cstdint>
#include <random>

namespace puzzler {

/// MT19937, with real draws that are the same under every standard library.
class Random {
 public:
  explicit Random(std::uint32_t seed) : twister_(seed) {}

  std::uint32_t next() { return twister_(); }

  /// Uniform on [0, 1), from two outputs.
  double real() {
    const double low = next();
    const double high = next();
    return std::min((low + high * 0x1p32) * 0x1p-64, 1 - 0x1p-53);
  }

 private:
  // std::mt19937 but for the word type, which there is 64 bits wide and refills half as fast.
  using Std = std::mt19937;
  std::mersenne_twister_engine<std::uint32_t, Std::word_size, Std::state_size, Std::shift_size,
                               Std::mask_bits, Std::xor_mask, Std::tempering_u, Std::tempering_d,
                               Std::tempering_s, Std::tempering_b, Std::tempering_t,
                               Std::tempering_c, Std::tempering_l, Std::initialization_multiplier>
      twister_;
};

}  // namespace puzzler
