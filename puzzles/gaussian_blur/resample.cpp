#include "puzzles/gaussian_blur/resample.hpp"

#include <array>

#include "puzzles/shared/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "puzzles/gaussian_blur/resample.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace puzzler::gaussian_blur::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Pixels summed in single precision, or held in it, at one time.
constexpr std::int64_t stretch = 4096;

void shrink_row(const Sampling& sampling, const std::uint8_t* pixels, float* samples) {
  const hn::ScalableTag<float> reals;
  const hn::RebindToSigned<decltype(reals)> integers;
  const hn::Rebind<std::uint8_t, decltype(reals)> bytes;
  const auto lanes = static_cast<std::int64_t>(hn::Lanes(reals));
  for (std::int64_t j = 0; j < sampling.samples; ++j) {
    const Sampling::Run run = sampling.run(sampling.shrink, j);
    const std::uint8_t* const from = pixels + run.first_pixel;
    double total = 0;
    std::int64_t i = 0;
    while (i + lanes <= run.count) {
      auto sum = hn::Zero(reals);
      for (const std::int64_t end = std::min(run.count, i + stretch); i + lanes <= end;
           i += lanes) {
        const auto levels =
            hn::ConvertTo(reals, hn::PromoteTo(integers, hn::LoadU(bytes, from + i)));
        sum = hn::MulAdd(levels, hn::LoadU(reals, run.weights + i), sum);
      }
      total += hn::GetLane(hn::SumOfLanes(reals, sum));
    }
    for (; i < run.count; ++i) total += static_cast<float>(from[i]) * run.weights[i];
    samples[j] = static_cast<float>(total);
  }
}

// These loops are left to the compiler, which vectorises them for each target.
void expand_row(const Sampling& sampling, const float* samples, std::uint8_t* pixels) {
  std::array<float, stretch> sums;
  for (std::int64_t start = 0; start < sampling.pixels; start += stretch) {
    const std::int64_t end = std::min(sampling.pixels, start + stretch);
    std::fill_n(sums.begin(), end - start, 0);
    for (std::int64_t j = sampling.first_sample(start); j < sampling.end_sample(end - 1); ++j) {
      const Sampling::Run run = sampling.run(sampling.expand, j);
      const std::int64_t first = std::max(start, run.first_pixel);
      const std::int64_t count = std::min(end, run.first_pixel + run.count) - first;
      const float* const weights = run.weights + (first - run.first_pixel);
      const float sample = samples[j];
      for (std::int64_t i = 0; i < count; ++i) sums[first - start + i] += sample * weights[i];
    }
    for (std::int64_t x = start; x < end; ++x) {
      pixels[x] = static_cast<std::uint8_t>(std::min(static_cast<int>(sums[x - start]), 255));
    }
  }
}

}  // namespace puzzler::gaussian_blur::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace puzzler::gaussian_blur {

void shrink_row(const Sampling& sampling, const std::uint8_t* pixels, float* samples) {
  PUZZLER_WIDEST(shrink_row)(sampling, pixels, samples);
}

void expand_row(const Sampling& sampling, const float* samples, std::uint8_t* pixels) {
  PUZZLER_WIDEST(expand_row)(sampling, samples, pixels);
}

}  // namespace puzzler::gaussian_blur
#endif
