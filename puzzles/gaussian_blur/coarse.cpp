#include "puzzles/gaussian_blur/coarse.hpp"

#include <cmath>

#include "puzzles/gaussian_blur/weights.hpp"
#include "puzzles/shared/parallel.hpp"

namespace puzzler::gaussian_blur {
namespace {

Taps gaussian_taps(double variance, std::int64_t reach, std::int64_t scale) {
  Taps taps{reach, List<float>(2 * reach + 1)};
  for (std::int64_t d = -reach; d <= reach; ++d) {
    taps.weights[reach + d] =
        static_cast<float>(static_cast<double>(scale) * weight(variance, static_cast<double>(d)));
  }
  return taps;
}

/// Sets `sum` to the rows from `first` up to `end`, each times `weight_of(row)`. Many small terms
/// are added in batches, so that rounding does not swallow them.
void combine_rows(const float* rows, std::int64_t stride, std::int64_t first, std::int64_t end,
                  const auto& weight_of, std::span<float> sum) {
  constexpr std::int64_t batch = 2048;
  std::fill(sum.begin(), sum.end(), 0);
  if (end - first > batch) {
    std::vector<float> part(sum.size());
    for (; first < end; first += batch) {
      combine_rows(rows, stride, first, std::min(end, first + batch), weight_of, part);
      std::transform(sum.begin(), sum.end(), part.begin(), sum.begin(), std::plus());
    }
  }
  for (; first < end; ++first) {
    const float factor = weight_of(first);
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * rows[first * stride + i];
  }
}

}  // namespace

Sampling::Sampling(double variance, std::int64_t pixels)
    : pixels(pixels), samples(pixels), shrink{0, {1}}, expand{0, {}} {
  // A line has about eight samples beyond its ends, so a short one is its own samples.
  if (pixels <= 16) {
    expand = gaussian_taps(variance, pixels - 1, 1);
    return;
  }
  step = static_cast<std::int64_t>(std::sqrt(variance) / 1.4);
  const auto reach = static_cast<std::int64_t>(std::ceil(3.8 * std::sqrt(variance / 2)));
  origin = -(reach / step) * step;
  samples = (pixels - 1 + reach - origin) / step + 1;
  shrink = gaussian_taps(variance / 2, reach, 1);
  expand = gaussian_taps(variance / 2, reach, step);
}

void blur_columns(double variance, std::int64_t height, List<float>& rows) {
  const Sampling down(variance, height);
  const auto width = static_cast<std::int64_t>(rows.size()) / height;
  List<float> coarse(down.samples * width);
  const auto row_of = [width](List<float>& array, std::size_t row) {
    return std::span(array).subspan(row * width, width);
  };

  for_each_index(down.samples, [&](std::size_t j) {
    const Sampling::Run run = down.run(down.shrink, static_cast<std::int64_t>(j));
    combine_rows(
        &rows[run.first_pixel * width], width, 0, run.count,
        [&](std::int64_t i) { return run.weights[i]; }, row_of(coarse, j));
  });
  for_pieces(height, 16, [&](std::size_t first, std::size_t end) {
    for (auto y = static_cast<std::int64_t>(first); y < static_cast<std::int64_t>(end); ++y) {
      const float* const weights = &down.expand.weights[down.expand.reach];
      combine_rows(
          coarse.data(), width, down.first_sample(y), down.end_sample(y),
          [&](std::int64_t j) { return weights[y - down.origin - j * down.step]; },
          row_of(rows, y));
    }
  });
}

}  // namespace puzzler::gaussian_blur
