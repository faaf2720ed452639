// The CPU's way to shrink and expand a row; see coarse.hpp.
#pragma once

#include "puzzles/gaussian_blur/coarse.hpp"

namespace puzzler::gaussian_blur {

void shrink_row(const Sampling& sampling, const std::uint8_t* pixels, float* samples);
void expand_row(const Sampling& sampling, const float* samples, std::uint8_t* pixels);

}  // namespace puzzler::gaussian_blur
