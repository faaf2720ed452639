// The generator and the checks.
#include "puzzles/gaussian_blur/puzzle.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

#include "puzzler/puzzle.hpp"
#include "puzzles/gaussian_blur/reference.hpp"
#include "puzzles/shared/draws.hpp"
#include "puzzles/shared/parallel.hpp"
#include "puzzles/shared/schedules.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::gaussian_blur {
namespace {

constexpr int tolerance = 2;
constexpr double seconds_per_term = 1e-9;

List<float> wave(std::uint32_t length, float frequency, float phase) {
  List<float> values(length);
  for (std::uint32_t k = 0; k < length; ++k) {
    values[k] = static_cast<float>(0.2 * std::sin(static_cast<float>(k) * frequency + phase));
  }
  return values;
}

/// As a float, the noise is the same whether or not its draw rounds up to 1.
#ifdef __x86_64__
[[gnu::target_clones("avx2", "default")]]
#endif
void shade_row(float row, std::span<const float> across, const std::uint32_t* draws,
               std::uint8_t* pixels) {
  for (std::size_t x = 0; x < across.size(); ++x) {
    const double noise = 0.1 * unit_from(draws[2 * x], draws[2 * x + 1]);
    const float level = row + across[x] + static_cast<float>(noise);
    // No level reaches 1. Clamping the integer, unlike the float, can be vectorised.
    pixels[x] = static_cast<std::uint8_t>(std::max(static_cast<int>(255 * level), 0));
  }
}

Input generate(std::uint32_t n, Random& random) {
  const std::uint64_t pixels = square_cells("gaussian_blur", n);
  require_memory(pixels, 2, fmt::format("gaussian_blur at n = {}", n));
  Input input{1 + random.real() + std::pow(n, 0.25), n, n, List<std::uint8_t>(pixels)};
  const auto phase_y = static_cast<float>(6 * random.real());
  const auto phase_x = static_cast<float>(6 * random.real());
  const List<float> down = wave(n, static_cast<float>(0.05 + 0.05 * random.real()), phase_y);
  const List<float> across = wave(n, static_cast<float>(0.05 + 0.05 * random.real()), phase_x);
  draw_in_pieces(random, n, 2 * std::uint64_t{n}, [&](std::size_t y, std::size_t end, Random& own) {
    std::vector<std::uint32_t> draws(2 * std::size_t{n});
    for (; y < end; ++y) {
      own.fill(draws);
      shade_row(down[y], across, draws.data(), &input.image[y * n]);
    }
  });
  return input;
}

void validate(const Input& input) {
  if (!std::isfinite(input.variance) || input.variance < DBL_MIN) {
    fail(ErrorKind::input, "variance is {}, but must be finite and at least {}", input.variance,
         DBL_MIN);
  }
  if (const std::uint64_t pixels = std::uint64_t{input.w} * input.h; input.image.size() != pixels) {
    fail(ErrorKind::input, "image has {} bytes, but w = {} and h = {} make {}", input.image.size(),
         input.w, input.h, pixels);
  }
}

double pixel_seconds(const Input& input) {
  const auto terms = [&](std::uint32_t side) {
    return std::min<double>(side, 2.0 * static_cast<double>(plain::distances(input, side)));
  };
  return terms(input.w) * terms(input.h) * seconds_per_term;
}

void check_shape(const Input& input, const Output& output, Check& check) {
  check.length("image", input.image.size(), output.image.size());
}

void check_pixel(std::uint64_t index, int expected, int got, Check& check) {
  check.item("image", index, expected, got, std::abs(expected - got) <= tolerance);
}

void accept(const Input& /*input*/, const Output& expected, const Output& got, Check& check) {
  const auto is_near = [a = expected.image.data(), b = got.image.data()](std::size_t i) {
    return static_cast<std::uint8_t>(std::max(a[i], b[i]) - std::min(a[i], b[i])) <= tolerance;
  };
  if (holds_for_all(got.image.size(), is_near)) return;
  for (std::size_t i = 0; i < got.image.size(); ++i) {
    check_pixel(i, expected.image[i], got.image[i], check);
  }
}

/// As many as take about a second, but at least the corners and a few more.
std::uint64_t sampled_pixels(const Input& input) {
  return std::min<std::uint64_t>(input.image.size(), static_cast<std::uint64_t>(std::clamp(
                                                         1 / pixel_seconds(input), 16.0, 16384.0)));
}

void sample(const Input& input, const Output& got, Random& random, Check& check) {
  const std::uint64_t pixels = input.image.size();
  if (pixels == 0) return;
  std::vector<std::uint64_t> places(sampled_pixels(input));
  std::iota(places.begin(), places.end(), 0);
  if (places.size() < pixels) {
    std::generate(places.begin(), places.end(), [&] { return random.next() % pixels; });
    places.insert(places.end(), {0, input.w - 1, pixels - input.w, pixels - 1});
  }

  const plain::Convolution convolution(input);
  std::vector<std::uint8_t> expected(places.size());
  for_pieces(places.size(), 1, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) expected[i] = convolution.pixel(places[i]);
  });
  for (std::size_t i = 0; i < places.size(); ++i) {
    check_pixel(places[i], expected[i], got.image[places[i]], check);
  }
}

Picture draw(const Input& input, const List<std::uint8_t>& image) {
  return {input.w != 0 ? input.w : side_of_square(image.size()),
          Palette::grey,
          {image.begin(), image.end()}};
}

const Puzzle<Input, Output> puzzle({
    .name = "gaussian_blur",
    .summary = "convolve a grey image with a Gaussian",
    .year = 2017,
    .generate = generate,
    .validate = validate,
    .reference = plain::solve,
    .reference_seconds =
        [](const Input& input) { return input.image.size() * pixel_seconds(input); },
    .check_shape = check_shape,
    .accept = accept,
    .sample = sample,
    .sample_seconds =
        [](const Input& input) { return sampled_pixels(input) * pixel_seconds(input); },
    .schedule = schedule::linear,
    .draw_input = [](const Input& input) { return draw(input, input.image); },
    .draw_output = [](const Input& input,
                      const Output& output) { return draw(input, output.image); },
});

}  // namespace
}  // namespace puzzler::gaussian_blur
