// julia: the escape times of z -> z^2 + c, for each pixel of an image. That is up to w * h * limit
// steps. The iteration is chaotic, and every pixel must be exact. See docs/puzzles/julia.md.
#pragma once

#include <cstdint>

#include "puzzler/fields.hpp"

namespace puzzler::julia {

struct Input {
  std::uint32_t w;
  std::uint32_t h;
  float c_re;
  float c_im;
  std::uint32_t limit;
  Fields fields() {
    return {{"w", &w}, {"h", &h}, {"c_re", &c_re}, {"c_im", &c_im}, {"limit", &limit}};
  }
};

struct Output {
  List<std::uint8_t> image;
  Fields fields() { return {{"image", &image}}; }
};

/// The distance between pixels along a side. Pixel i starts at i * spacing - 1.5.
inline float spacing(std::uint32_t side) { return 3 / static_cast<float>(side); }

/// A float's square root exceeds 2 exactly when the float exceeds this, which is not 4.
inline constexpr float escape_square = 4 + 0x1p-21F;

}  // namespace puzzler::julia
