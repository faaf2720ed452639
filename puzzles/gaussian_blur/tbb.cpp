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

constexpr std::int64_t tile_width = 1024;
constexpr std::int64_t most_margin = 48;  // It exceeds any radius.
/// An odd number of cache lines, so that the rows of the ring do not compete for one set of the
/// cache.
constexpr std::int64_t line_bytes = tile_width + 2 * pairs_per_block + 64;
constexpr std::int64_t rows_ahead = 3;

void prefetch(const std::uint8_t* bytes, std::int64_t count) {
  for (std::int64_t i = 0; i < count + 63; i += 64) __builtin_prefetch(bytes + i);
}

/// The rows within reach are kept in a ring that fits the first-level cache.
void blur_tile(const Input& input, const FixedWeights& weights, std::int64_t x,
               const tbb::blocked_range<std::int64_t>& ys, List<std::uint8_t>& image) {
  const auto radius = static_cast<std::int64_t>(weights.radius);
  const std::int64_t span = 2 * radius + 1;
  const auto margin = static_cast<std::int64_t>(round_up(radius + 1, 16));
  const std::int64_t width = std::min(tile_width, input.w - x);
  const std::int64_t left = std::min(margin, x);
  const std::int64_t copied = left + std::min(width + margin, input.w - x);

  List<std::uint8_t> ring(span * line_bytes, 0);
  std::array<std::uint8_t*, 4 * most_margin> lines;  // The ring twice over.
  for (std::int64_t i = 0; i < 2 * span; ++i) lines[i] = &ring[i % span * line_bytes];
  alignas(64) std::array<std::uint16_t, line_bytes / 2> even{};
  alignas(64) std::array<std::uint16_t, line_bytes / 2> odd{};
  alignas(64) std::array<std::uint16_t, line_bytes / 2> blurred;

  for (std::int64_t y = ys.begin() - 2 * radius, oldest = 0; y < ys.end(); ++y) {
    std::uint8_t* const line = lines[oldest] + margin - left;
    oldest = oldest + 1 == span ? 0 : oldest + 1;
    if (const std::int64_t newest = y + radius; newest < 0 || newest >= input.h) {
      std::memset(line, 0, copied);
    } else {
      const std::uint8_t* const pixels = &input.image[newest * input.w + x - left];
      std::memcpy(line, pixels, copied);
      if (newest + rows_ahead < input.h) prefetch(pixels + rows_ahead * input.w, copied);
    }
    if (y < ys.begin()) continue;
    std::uint8_t* const result = &image[y * input.w + x];
    prefetch(result, width);
    blur_down(weights, &lines[oldest + radius], ceil_div(width, 2) + margin, even.data(),
              odd.data());
    blur_across(weights, &even[margin / 2], &odd[margin / 2], ceil_div(width, 2), blurred.data());
    std::memcpy(result, blurred.data(), width);
  }
}

void blur_directly(const Input& input, const FixedWeights& weights, List<std::uint8_t>& image) {
  tbb::parallel_for(
      tbb::blocked_range2d<std::int64_t>(0, input.h, 128, 0, ceil_div(input.w, tile_width), 1),
      [&](const auto& tiles) {
        for (std::int64_t i = tiles.cols().begin(); i < tiles.cols().end(); ++i) {
          blur_tile(input, weights, i * tile_width, tiles.rows(), image);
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
