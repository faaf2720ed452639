// The two passes of the CPU's direct blur, on levels in units of 2^-8. Their rounding changes no
// pixel by more than 0.4.
#pragma once

#include <vector>

#include "puzzler/list.hpp"

namespace puzzler::gaussian_blur {

/// Both passes read and write whole blocks of this many pairs of pixels.
inline constexpr std::size_t pairs_per_block = 64;

struct FixedWeights {
  static constexpr std::size_t copies = 32;

  /// From direct_weights, which must have given at least two.
  explicit FixedWeights(const std::vector<double>& weights);

  /// A vector's worth of the weight, in units of 2^-16, of the mean of the pixels at a distance.
  [[nodiscard]] const std::uint16_t* tap(std::size_t distance) const {
    return &taps[distance * copies];
  }

  std::size_t radius;
  /// Half of what the products of one pass can lose by rounding down.
  std::uint16_t bias;
  /// Weights that add up to more than 1 are scaled down, and the result up by this, in units of
  /// 2^-13. Otherwise it is 0.
  std::uint16_t gain = 0;
  List<std::uint16_t> taps;
};

/// `rows[d]` is the row d below, for d from -radius to radius.
void blur_down(const FixedWeights& weights, const std::uint8_t* const* rows, std::size_t pairs,
               std::uint16_t* even_line, std::uint16_t* odd_line);

/// Reads the lines up to radius / 2 + 1 places beyond each end.
void blur_across(const FixedWeights& weights, const std::uint16_t* even_line,
                 const std::uint16_t* odd_line, std::size_t pairs, std::uint16_t* pixel_pairs);

}  // namespace puzzler::gaussian_blur
