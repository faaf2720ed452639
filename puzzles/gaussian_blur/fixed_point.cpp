// A row is blurred down its columns into two lines, of its even and its odd pixels, and then along
// those. In that form bytes widen and narrow by shifts alone, and one load serves two products.
#include "puzzles/gaussian_blur/fixed_point.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "puzzles/shared/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "puzzles/gaussian_blur/fixed_point.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace puzzler::gaussian_blur::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Levels = hn::CappedTag<std::uint16_t, FixedWeights::copies>;
using Vector = hn::Vec<Levels>;

/// Vectors in progress at once.
constexpr std::size_t unroll = 2;
using Sums = std::array<Vector, unroll>;

HWY_INLINE Vector load_pixel_pairs(const std::uint8_t* pixels) {
  // Highway loads by bytes, so neither the type nor the alignment of the pointer matters.
  return hn::LoadU(Levels(), reinterpret_cast<const std::uint16_t*>(pixels));
}

HWY_INLINE Vector add_pair(Vector sum, Vector first, Vector second, Vector tap) {
  return hn::Add(sum, hn::MulHigh(hn::AverageRound(first, second), tap));
}

void blur_down(const FixedWeights& weights, const std::uint8_t* const* rows, std::size_t pairs,
               std::uint16_t* even_line, std::uint16_t* odd_line) {
  const Levels levels;
  const std::size_t lanes = hn::Lanes(levels);
  const Vector bias = hn::Set(levels, weights.bias);
  const auto radius = static_cast<std::ptrdiff_t>(weights.radius);
  for (std::size_t i = 0; i < pairs; i += unroll * lanes) {
    Sums even;
    Sums both;  // The odd pixels' sums, with a 256th of the even ones'.
    for (std::size_t u = 0; u < unroll; ++u) {
      const Vector centre = load_pixel_pairs(rows[0] + 2 * (i + u * lanes));
      even[u] = hn::MulHigh(hn::ShiftLeft<8>(centre), hn::Load(levels, weights.tap(0)));
      both[u] = hn::MulHigh(centre, hn::Load(levels, weights.tap(0)));
    }
    for (std::ptrdiff_t d = 1; d <= radius; ++d) {
      const Vector tap = hn::Load(levels, weights.tap(d));
      for (std::size_t u = 0; u < unroll; ++u) {
        const Vector above = load_pixel_pairs(rows[-d] + 2 * (i + u * lanes));
        const Vector below = load_pixel_pairs(rows[d] + 2 * (i + u * lanes));
        even[u] = add_pair(even[u], hn::ShiftLeft<8>(above), hn::ShiftLeft<8>(below), tap);
        both[u] = add_pair(both[u], above, below, tap);
      }
    }
    for (std::size_t u = 0; u < unroll; ++u) {
      const Vector odd =
          hn::SaturatedSub(hn::SaturatedAdd(both[u], bias), hn::ShiftRight<8>(even[u]));
      hn::StoreU(hn::Add(even[u], bias), levels, even_line + i + u * lanes);
      hn::StoreU(odd, levels, odd_line + i + u * lanes);
    }
  }
}

HWY_INLINE Vector apply_gain(const FixedWeights& weights, Vector sum) {
  if (weights.gain == 0) return sum;
  const Vector eighth = hn::MulHigh(sum, hn::Set(Levels(), weights.gain));
  return hn::ShiftLeft<3>(hn::Min(eighth, hn::Set(Levels(), 0x1fff)));
}

void blur_across(const FixedWeights& weights, const std::uint16_t* even_line,
                 const std::uint16_t* odd_line, std::size_t pairs, std::uint16_t* pixel_pairs) {
  const Levels levels;
  const std::size_t lanes = hn::Lanes(levels);
  const Vector bias = hn::Set(levels, weights.bias);
  const auto radius = static_cast<std::ptrdiff_t>(weights.radius);
  for (std::size_t i = 0; i < pairs; i += unroll * lanes) {
    Sums even;
    Sums odd;
    Sums left;   // The pixels d - 1 before the even ones, and so d before the odd ones.
    Sums right;  // The pixels d after the even ones.
    for (std::size_t u = 0; u < unroll; ++u) {
      left[u] = hn::LoadU(levels, even_line + i + u * lanes);
      right[u] = hn::LoadU(levels, odd_line + i + u * lanes);
      even[u] = hn::Add(bias, hn::MulHigh(left[u], hn::Load(levels, weights.tap(0))));
      odd[u] = hn::Add(bias, hn::MulHigh(right[u], hn::Load(levels, weights.tap(0))));
    }
    const auto add_distance = [&](std::ptrdiff_t d, const std::uint16_t* before,
                                  const std::uint16_t* after) HWY_ATTR {
      const Vector tap = hn::Load(levels, weights.tap(d));
      for (std::size_t u = 0; u < unroll; ++u) {
        const Vector further_left = hn::LoadU(levels, before + i + u * lanes);
        const Vector further_right = hn::LoadU(levels, after + i + u * lanes);
        even[u] = add_pair(even[u], further_left, right[u], tap);
        odd[u] = add_pair(odd[u], left[u], further_right, tap);
        left[u] = further_left;
        right[u] = further_right;
      }
    };
    for (std::ptrdiff_t k = 1; 2 * k - 1 <= radius; ++k) {
      add_distance(2 * k - 1, odd_line - k, even_line + k);
      if (2 * k <= radius) add_distance(2 * k, even_line - k, odd_line + k);
    }
    for (std::size_t u = 0; u < unroll; ++u) {
      const Vector high = hn::And(apply_gain(weights, odd[u]), hn::Set(levels, 0xff00));
      hn::StoreU(hn::Or(hn::ShiftRight<8>(apply_gain(weights, even[u])), high), levels,
                 pixel_pairs + i + u * lanes);
    }
  }
}

}  // namespace puzzler::gaussian_blur::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace puzzler::gaussian_blur {

static_assert(std::endian::native == std::endian::little);

FixedWeights::FixedWeights(const std::vector<double>& weights)
    : radius(weights.size() - 1), bias(weights.size() / 2) {
  const double total = 2 * std::reduce(weights.begin(), weights.end()) - weights[0];
  const double divisor = std::max(total, 1.0);
  if (total > 1) gain = static_cast<std::uint16_t>(std::lround(total * total * 0x1p13));
  // Rounding the running total keeps the errors from adding up, and the sums within 16 bits.
  double running = 0;
  std::int64_t given = 0;
  for (std::size_t d = 0; d <= radius; ++d) {
    running += (d == 0 ? 1 : 2) * weights[d] / divisor * 0xffff;
    const std::int64_t tap = std::llround(running) - given;
    given += tap;
    taps.insert(taps.end(), copies, static_cast<std::uint16_t>(tap));
  }
}

void blur_down(const FixedWeights& weights, const std::uint8_t* const* rows, std::size_t pairs,
               std::uint16_t* even_line, std::uint16_t* odd_line) {
  PUZZLER_WIDEST(blur_down)(weights, rows, pairs, even_line, odd_line);
}

void blur_across(const FixedWeights& weights, const std::uint16_t* even_line,
                 const std::uint16_t* odd_line, std::size_t pairs, std::uint16_t* pixel_pairs) {
  PUZZLER_WIDEST(blur_across)(weights, even_line, odd_line, pairs, pixel_pairs);
}

}  // namespace puzzler::gaussian_blur
#endif
