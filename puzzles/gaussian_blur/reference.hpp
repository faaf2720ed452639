// The definition of gaussian_blur, written plainly.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "puzzler/log.hpp"
#include "puzzles/gaussian_blur/puzzle.hpp"

namespace puzzler::gaussian_blur::plain {

/// How many distances along a side have a weight: further off, exp() underflows to exactly 0.
inline std::int64_t distances(const Input& input, std::uint32_t side) {
  return static_cast<std::int64_t>(std::min<double>(side, std::sqrt(1500 * input.variance) + 1));
}

/// The double sum of the definition, in its order, with each weight worked out once.
class Convolution {
 public:
  explicit Convolution(const Input& input)
      : input_(input),
        across_(distances(input, input.w)),
        down_(distances(input, input.h)),
        weights_(across_ * down_) {
    for (std::uint64_t dx = 0; dx < static_cast<std::uint64_t>(across_); ++dx) {
      for (std::uint64_t dy = 0; dy < static_cast<std::uint64_t>(down_); ++dy) {
        const auto d = static_cast<double>(dx * dx + dy * dy);
        weights_[dx * down_ + dy] =
            std::exp(-d / (2 * input.variance)) / (2 * std::numbers::pi * input.variance);
      }
    }
  }

  [[nodiscard]] std::uint8_t pixel(std::uint64_t index) const {
    const std::int64_t w = input_.w;
    const std::int64_t h = input_.h;
    const std::int64_t x = static_cast<std::int64_t>(index) % w;
    const std::int64_t y = static_cast<std::int64_t>(index) / w;
    double sum = 0;
    for (auto i = std::max<std::int64_t>(0, x - across_ + 1); i < std::min(w, x + across_); ++i) {
      for (auto j = std::max<std::int64_t>(0, y - down_ + 1); j < std::min(h, y + down_); ++j) {
        sum += weights_[std::abs(i - x) * down_ + std::abs(j - y)] * input_.image[j * w + i];
      }
    }
    return static_cast<std::uint8_t>(std::min(sum, 255.0));
  }

 private:
  const Input& input_;
  std::int64_t across_;
  std::int64_t down_;
  List<double> weights_;
};

inline Output solve(const Input& input) {
  if (input.image.empty()) return {};
  const Convolution convolution(input);
  List<std::uint8_t> image(input.image.size());
  for (std::uint64_t i = 0; i < image.size(); ++i) {
    image[i] = convolution.pixel(i);
    if (i % 256 == 0) report_progress(i, image.size());
  }
  return {std::move(image)};
}

}  // namespace puzzler::gaussian_blur::plain
