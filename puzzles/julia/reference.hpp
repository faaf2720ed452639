// The definition of julia, written plainly.
#pragma once

#include <cmath>

#include "puzzler/log.hpp"
#include "puzzles/julia/puzzle.hpp"

namespace puzzler::julia::plain {

/// Every operation is rounded on its own: a fused multiply-add would change pixels.
inline std::uint8_t pixel(const Input& input, std::uint32_t x, std::uint32_t y) {
  float a = static_cast<float>(x) * spacing(input.w) - 1.5F;
  float b = static_cast<float>(y) * spacing(input.h) - 1.5F;
  for (std::uint32_t k = 0; k < input.limit; ++k) {
    if (std::sqrt(a * a + b * b) > 2) return (k + 1) % 256;
    const float next_a = (a * a - b * b) + input.c_re;
    b = 2 * (a * b) + input.c_im;
    a = next_a;
  }
  return 0;
}

inline Output solve(const Input& input) {
  List<std::uint8_t> image(std::size_t{input.w} * input.h);
  for (std::size_t i = 0; i < image.size(); ++i) {
    image[i] = pixel(input, i % input.w, i / input.w);
    if (i % 4096 == 0) report_progress(i, image.size());
  }
  return {std::move(image)};
}

}  // namespace puzzler::julia::plain
