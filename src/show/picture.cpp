#include "show/picture.hpp"

#include <png.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"

namespace puzzler::show {
namespace {

using Colour = std::array<std::uint8_t, 3>;

constexpr std::uint64_t max_side = 1000000;  // As libpng's.
constexpr Colour no_value{90, 90, 90};
constexpr Colour infinite{255, 0, 255};

/// The colour at `place`, from 0 to 1, along evenly spaced stops.
Colour blend(std::initializer_list<Colour> stops, float place) {
  const float along = std::clamp(place, 0.0F, 1.0F) * static_cast<float>(stops.size() - 1);
  const std::size_t stop = std::min(static_cast<std::size_t>(along), stops.size() - 2);
  const Colour* const from = stops.begin() + stop;
  Colour colour{};
  for (std::size_t i = 0; i < colour.size(); ++i) {
    colour[i] =
        std::lrint(from[0][i] + (from[1][i] - from[0][i]) * (along - static_cast<float>(stop)));
  }
  return colour;
}

// The roots bring out small values, which are most of a heat map or of a picture of escape times.
Colour colour_of(float value, Palette palette, float largest) {
  if (std::isnan(value)) return no_value;
  if (std::isinf(value)) return infinite;
  if (palette == Palette::grey) return blend({{0, 0, 0}, {255, 255, 255}}, value / 255);
  if (palette == Palette::spectrum) {
    if (value <= 0) return {0, 0, 0};
    return blend({{10, 15, 70}, {30, 110, 190}, {240, 245, 235}, {245, 160, 30}, {150, 20, 20}},
                 std::sqrt(value / 255));
  }
  const float size = value == 0 ? 0 : std::cbrt(value / largest);
  return blend({{20, 70, 180}, {255, 255, 255}, {190, 25, 25}}, (1 + size) / 2);
}

std::string legend(Palette palette, float largest) {
  if (palette == Palette::grey) return "black is 0 and white is 255";
  if (palette == Palette::spectrum) return "black is 0, then blue, white and orange, to red at 255";
  if (largest == 0) return "white is 0, as is every finite value";
  return fmt::format("blue is -{0:.3g}, white 0 and red +{0:.3g}, on a cube-root scale", largest);
}

}  // namespace

Picture draw(const Document& document, const Document* input) {
  const PuzzleEntry& puzzle = *document.puzzle;
  const bool is_input = document.role == Role::input;
  const auto has_picture = [&](const PuzzleEntry& one) {
    return is_input ? one.draw_input != nullptr : one.draw_output != nullptr;
  };
  if (!has_picture(puzzle)) {
    std::vector<std::string> drawn;
    for (const PuzzleEntry* other : all_puzzles()) {
      if (has_picture(*other)) drawn.push_back(other->name);
    }
    fail(ErrorKind::usage, "an {} of {} has no picture; those of {} do",
         is_input ? "input" : "output", puzzle.name, join(drawn, ", "));
  }
  Picture picture =
      is_input
          ? puzzle.draw_input(document.body)
          : puzzle.draw_output(input != nullptr ? input->body : puzzle.input.make(), document.body);
  if (picture.values.empty())
    fail(ErrorKind::input, "the picture has no pixels, which a PNG file cannot hold");
  if (picture.width == 0 || picture.values.size() % picture.width != 0) {
    fail(ErrorKind::usage,
         "an output does not say how wide it is, and its {} values do not have the "
         "usual shape: name its input too",
         picture.values.size());
  }
  return picture;
}

Picture difference(const Picture& first, const Picture& second) {
  if (first.values.size() != second.values.size()) {
    fail(ErrorKind::input, "the pictures differ in size: they have {} and {} values",
         first.values.size(), second.values.size());
  }
  Picture map{first.width, Palette::signed_values, List<float>(first.values.size())};
  std::transform(
      first.values.begin(), first.values.end(), second.values.begin(), map.values.begin(),
      [](float a, float b) { return std::isnan(a) == std::isnan(b) ? b - a : INFINITY; });
  return map;
}

std::string write_png(const Picture& picture, const std::string& path) {
  const std::uint64_t height = picture.values.size() / picture.width;
  if (std::max(picture.width, height) > max_side ||
      picture.values.size() > UINT32_MAX / sizeof(Colour)) {
    fail(ErrorKind::input, "the picture is {} x {}, but the limits are {} a side and {} pixels",
         picture.width, height, max_side, UINT32_MAX / sizeof(Colour));
  }
  float largest = 0;
  for (const float value : picture.values) {
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  List<Colour> pixels(picture.values.size());
  std::transform(picture.values.begin(), picture.values.end(), pixels.begin(),
                 [&](float value) { return colour_of(value, picture.palette, largest); });

  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = picture.width;
  image.height = height;
  image.format = PNG_FORMAT_RGB;
  if (png_image_write_to_file(&image, path.c_str(), 0, pixels.data(), 0, nullptr) == 0)
    fail(ErrorKind::io, "cannot write to {}: {}", quote(path), image.message);

  const auto has = [&](bool (*test)(float)) {
    return std::any_of(picture.values.begin(), picture.values.end(), test);
  };
  return fmt::format(
      "{} x {}; {}{}{}", picture.width, height, legend(picture.palette, largest),
      has([](float value) { return std::isnan(value); }) ? "; dark grey has no value" : "",
      has([](float value) { return std::isinf(value); }) ? "; magenta is not finite" : "");
}

}  // namespace puzzler::show
