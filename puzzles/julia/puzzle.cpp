// The generator and the checks.
#include "puzzles/julia/puzzle.hpp"

#include <algorithm>
#include <cmath>

#include "puzzler/puzzle.hpp"
#include "puzzles/julia/reference.hpp"
#include "puzzles/shared/parallel.hpp"
#include "puzzles/shared/schedules.hpp"

namespace puzzler::julia {
namespace {

constexpr std::uint64_t most_sampled = 1 << 16;

std::uint64_t pixels(const Input& input) { return std::uint64_t{input.w} * input.h; }
std::uint64_t generated_height(std::uint64_t w) { return 2 * w / 3; }

Input generate(std::uint32_t n, Random& random) {
  if (n * generated_height(n) > UINT32_MAX) {
    fail(
        ErrorKind::usage,
        "julia at n = {} would have {} pixels, but a list holds at most {}: the largest n is 80264",
        n, n * generated_height(n), UINT32_MAX);
  }
  const auto angle = static_cast<float>(1.3 + 0.6 * random.real());
  return {n, static_cast<std::uint32_t>(generated_height(n)), 0.7F * std::cos(angle),
          -(0.7F * std::sin(angle)), n};
}

void validate(const Input& input) {
  for (const auto& [name, part] : {std::pair("c_re", input.c_re), std::pair("c_im", input.c_im)}) {
    if (!std::isfinite(part)) fail(ErrorKind::input, "{} is {}, but must be finite", name, part);
  }
  if (pixels(input) > UINT32_MAX) {
    fail(ErrorKind::input, "w is {} and h is {}, which make {} pixels, but there may be at most {}",
         input.w, input.h, pixels(input), UINT32_MAX);
  }
}

/// Up to about a sixth of a generated image never escapes.
double pixel_seconds(const Input& input) { return 3e-9 * (10 + input.limit / 6.0); }

void sample(const Input& input, const Output& got, Random& random, Check& check) {
  List<std::uint32_t> places(std::min(pixels(input), most_sampled));
  for (std::uint32_t i = 0; i < places.size(); ++i)
    places[i] = places.size() < pixels(input) ? random.next() % pixels(input) : i;
  if (!places.empty()) places.back() = pixels(input) - 1;
  List<std::uint8_t> expected(places.size());
  for_pieces(places.size(), 64, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i)
      expected[i] = plain::pixel(input, places[i] % input.w, places[i] / input.w);
  });
  for (std::size_t i = 0; i < places.size(); ++i) {
    check.item<int>("image", places[i], expected[i], got.image[places[i]],
                    expected[i] == got.image[places[i]]);
  }
}

Picture draw(const Input& input, const Output& output) {
  std::uint64_t width = input.w;
  if (width == 0) {
    width = static_cast<std::uint64_t>(std::sqrt(1.5 * static_cast<double>(output.image.size())));
    while (width * generated_height(width) < output.image.size()) ++width;
    if (width * generated_height(width) != output.image.size()) width = 0;
  }
  return {width, Palette::spectrum, {output.image.begin(), output.image.end()}};
}

const Puzzle<Input, Output> puzzle({
    .name = "julia",
    .summary = "draw the escape times of a Julia set",
    .year = 2016,
    .generate = generate,
    .validate = validate,
    .reference = plain::solve,
    .reference_seconds = [](const Input& input) { return pixels(input) * pixel_seconds(input); },
    .check_shape = [](const Input& input, const Output& output,
                      Check& check) { check.length("image", pixels(input), output.image.size()); },
    .sample = sample,
    .sample_seconds =
        [](const Input& input) {
          return std::min(pixels(input), most_sampled) * pixel_seconds(input);
        },
    .schedule = schedule::of_2016(1.4),
    .draw_output = draw,
});

}  // namespace
}  // namespace puzzler::julia
