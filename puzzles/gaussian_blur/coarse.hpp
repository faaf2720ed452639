// A wide blur at a cost that does not grow with its width.
//
// A blur is two blurs of half the variance, and after the first the image is so smooth that every
// `step`-th sample of it is enough. So *shrink* a line to those samples, and *expand* them again:
// each takes under eight products a pixel. With a step of at most sigma / 1.4, the sampling changes
// each weight by under 1.3e-4 of itself, and with the cut-offs no pixel changes by more than 0.4.
//
// The engines shrink and expand the rows. In between, the host blurs the columns of the narrow
// array.
#pragma once

#include <algorithm>

#include "puzzles/gaussian_blur/puzzle.hpp"

namespace puzzler::gaussian_blur {

/// Joins the samples of a line to the pixels within `reach` of them.
struct Taps {
  std::int64_t reach;
  List<float> weights;  ///< For the offsets -reach to reach.
};

/// Sample j of a line lies at the pixel `origin + j * step`, which may be outside the line.
struct Sampling {
  Sampling(double variance, std::int64_t pixels);

  struct Run {
    std::int64_t first_pixel;
    std::int64_t count;
    const float* weights;
  };

  /// The pixels of the line that `taps` join to a sample.
  [[nodiscard]] Run run(const Taps& taps, std::int64_t sample) const {
    const std::int64_t start = origin + sample * step - taps.reach;
    const std::int64_t first = std::max<std::int64_t>(start, 0);
    const std::int64_t end = std::min(start + 2 * taps.reach + 1, pixels);
    return {first, end - first, &taps.weights[first - start]};
  }

  /// The samples that expand onto a pixel: the first, and one past the last.
  [[nodiscard]] std::int64_t first_sample(std::int64_t pixel) const {
    return (std::max<std::int64_t>(pixel - origin - expand.reach, 0) + step - 1) / step;
  }
  [[nodiscard]] std::int64_t end_sample(std::int64_t pixel) const {
    return std::min(samples, (pixel - origin + expand.reach) / step + 1);
  }

  std::int64_t pixels;
  std::int64_t samples;
  std::int64_t origin = 0;
  std::int64_t step = 1;
  Taps shrink;
  Taps expand;
};

/// Blurs each column of `rows`, which has `height` rows, in place.
void blur_columns(double variance, std::int64_t height, List<float>& rows);

}  // namespace puzzler::gaussian_blur
