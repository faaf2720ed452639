// gaussian_blur: convolve an 8-bit image with a Gaussian, with black all round it. As defined every
// pixel depends on every other. A pixel may be off by 2. See docs/puzzles/gaussian_blur.md.
#pragma once

#include <cstdint>

#include "puzzler/fields.hpp"

namespace puzzler::gaussian_blur {

struct Input {
  double variance;
  std::uint32_t w;
  std::uint32_t h;
  List<std::uint8_t> image;
  Fields fields() { return {{"variance", &variance}, {"w", &w}, {"h", &h}, {"image", &image}}; }
};

struct Output {
  List<std::uint8_t> image;
  Fields fields() { return {{"image", &image}}; }
};

}  // namespace puzzler::gaussian_blur
