// The CPU engine makes two passes of a few dozen taps in 16-bit lanes (fixed_point.hpp), a row of a
// tile at a time, so the image is read and written once. Wider blurs go by way of coarse.hpp.
#include <tbb/blocked_range2d.h>

#include <array>
#include <cstring>

#include "puzzler/engine.hpp"
#include "puzzles/gaussian_blur/fixed_point.hpp"
#include "puzzles/gaussian_blur/resample.hpp"
#include "puzzles/gaussian_blur/weights.hpp"
#include "puzzles/shared/parallel.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::gaussian_blur {
namespace {

constexpr std::int64_t tile_width = 4096;
constexpr std::int64_t margin = 64;  // Either side of a tile. It is even, and exceeds any radius.
constexpr std::int64_t line_pairs = tile_width / 2 + margin + pairs_per_block;

/// The image's rows, with black ones outside it, such that reading a block too far is safe.
class Rows {
 public:
  explicit Rows(const Input& input)
      : input_(input),
        safe_bytes_(input.image.size() - std::min<std::size_t>(input.image.size(), 2 * line_pairs)),
        tail_(4 * line_pairs, 0) {
    std::copy(&input.image[safe_bytes_], input.image.data() + input.image.size(), tail_.begin());
  }

  [[nodiscard]] const std::uint8_t* at(std::int64_t x, std::int64_t y) const {
    if (y < 0 || y >= input_.h) return &tail_[2 * line_pairs];
    const std::size_t index = y * input_.w + x;
    return index < safe_bytes_ ? &input_.image[index] : &tail_[index - safe_bytes_];
  }

 private:
  const Input& input_;
  std::size_t safe_bytes_;
  List<std::uint8_t> tail_;  ///< A copy of the rest, and then zeroes.
};

void blur_tile(const Input& input, const Rows& rows, const FixedWeights& weights, std::int64_t x,
               const tbb::blocked_range<std::int64_t>& ys, List<std::uint8_t>& image) {
  const std::int64_t width = std::min(tile_width, input.w - x);
  const std::int64_t left = std::min(margin, x);
  const std::int64_t read = left + std::min(width + margin, input.w - x);
  const auto radius = static_cast<std::int64_t>(weights.radius);
  // Pixel x is at place margin / 2 of the even line.
  alignas(64) std::array<std::uint16_t, line_pairs> even{};
  alignas(64) std::array<std::uint16_t, line_pairs> odd{};
  alignas(64) std::array<std::uint16_t, line_pairs> blurred;
  std::array<const std::uint8_t*, 2 * margin> window;
  const std::int64_t start = (margin - left) / 2;

  for (std::int64_t y = ys.begin(); y < ys.end(); ++y) {
    for (std::int64_t d = -radius; d <= radius; ++d) window[margin + d] = rows.at(x - left, y + d);
    blur_down(weights, &window[margin], ceil_div(read, 2), &even[start], &odd[start]);
    std::fill_n(&even[start + (read + 1) / 2], margin / 2, 0);
    std::fill_n(&odd[start + read / 2], margin / 2, 0);
    blur_across(weights, &even[margin / 2], &odd[margin / 2], ceil_div(width, 2), blurred.data());
    std::memcpy(&image[y * input.w + x], blurred.data(), width);
  }
}

void blur_directly(const Input& input, const FixedWeights& weights, List<std::uint8_t>& image) {
  const Rows rows(input);
  const std::int64_t grain = 65536 / std::min<std::int64_t>(input.w, tile_width);
  tbb::parallel_for(
      tbb::blocked_range2d<std::int64_t>(0, input.h, grain, 0, ceil_div(input.w, tile_width), 1),
      [&](const auto& tiles) {
        for (std::int64_t i = tiles.cols().begin(); i < tiles.cols().end(); ++i) {
          blur_tile(input, rows, weights, i * tile_width, tiles.rows(), image);
        }
      });
}

/// For a blur so narrow that it only brightens.
void brighten(const Input& input, double gain, List<std::uint8_t>& image) {
  std::array<std::uint8_t, 256> table{};
  for (std::size_t level = 0; level < table.size(); ++level) {
    table[level] = static_cast<std::uint8_t>(std::min(gain * static_cast<double>(level), 255.0));
  }
  for_pieces(image.size(), 65536, [&](std::size_t first, std::size_t end) {
    std::transform(&input.image[first], input.image.data() + end, &image[first],
                   [&](std::uint8_t level) { return table[level]; });
  });
}

void blur_coarsely(const Input& input, List<std::uint8_t>& image) {
  const Sampling across(input.variance, input.w);
  List<float> samples(across.samples * input.h);
  const std::size_t grain = 16384 / input.w + 1;
  for_pieces(input.h, grain, [&](std::size_t first, std::size_t end) {
    for (std::size_t y = first; y < end; ++y) {
      shrink_row(across, &input.image[y * input.w], &samples[y * across.samples]);
    }
  });
  blur_columns(input.variance, input.h, samples);
  for_pieces(input.h, grain, [&](std::size_t first, std::size_t end) {
    for (std::size_t y = first; y < end; ++y) {
      expand_row(across, &samples[y * across.samples], &image[y * input.w]);
    }
  });
}

Output solve(const Input& input) {
  if (turns_black(input)) return {List<std::uint8_t>(input.image.size(), 0)};
  List<std::uint8_t> image(input.image.size());
  if (input.variance > widest_direct_variance) {
    blur_coarsely(input, image);
  } else if (const std::vector<double> weights = direct_weights(input.variance);
             weights.size() > 1) {
    blur_directly(input, FixedWeights(weights), image);
  } else {
    brighten(input, weights[0] * weights[0], image);
  }
  return {std::move(image)};
}

const Engine engine("gaussian_blur.tbb", "two short passes in 16-bit lanes, tile by tile", solve);

}  // namespace
}  // namespace puzzler::gaussian_blur
