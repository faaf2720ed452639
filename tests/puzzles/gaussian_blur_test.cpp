#include <cfloat>
#include <cmath>

#include "model/acceptance.hpp"
#include "puzzles/gaussian_blur/puzzle.hpp"
#include "tests/support/engines.hpp"

namespace puzzler::gaussian_blur {
namespace {

using namespace test;

Document noise(Dice& dice, double variance, std::uint32_t w, std::uint32_t h) {
  Input input{variance, w, h, List<std::uint8_t>(std::size_t{w} * h)};
  // White shows what a cut-off loses, and dark pixels what a narrow blur gains.
  const auto [least, most] = dice.pick<std::pair<int, int>>({{0, 255}, {255, 255}, {0, 40}});
  const std::uint32_t stripe = dice.between(1, 40);
  for (std::size_t i = 0; i < input.image.size(); ++i) {
    input.image[i] = i % w / stripe % 3 == 2 && stripe > 9 ? 0 : dice.between(least, most);
  }
  return input_of("gaussian_blur", input);
}

/// The engines promise half of the puzzle's tolerance.
void expect_within_one(const Document& input, const Document& expected,
                       const std::string& variant) {
  const Document output = solve(variant, input);
  const auto& got = std::any_cast<const Output&>(output.body).image;
  const auto& wanted = std::any_cast<const Output&>(expected.body).image;
  ASSERT_EQ(got.size(), wanted.size());
  for (std::size_t i = 0; i < got.size(); ++i) {
    ASSERT_NEAR(got[i], wanted[i], 1) << variant << ", pixel " << i << ", variance "
                                      << std::any_cast<const Input&>(input.body).variance;
  }
}

void expect_all_within_one(const Document& input) {
  const Document expected = solve("ref", input);
  expect_within_one(input, expected, "opencl");
  on_every_target([&] { expect_within_one(input, expected, "tbb"); });
}

TEST(GaussianBlur, IsRightForAnyVarianceAndShape) {
  for_seeds(100, [](Dice& dice) {
    const double variance = std::pow(10, dice.real(-2.5, 4));
    const std::uint32_t thin = dice.between(0, 24);
    const std::uint32_t wide = dice.between(0, 140);
    expect_all_within_one(dice.one_in(2) ? noise(dice, variance, thin, wide)
                                         : noise(dice, variance, wide, thin));
  });
}

TEST(GaussianBlur, IsRightAtTheExtremes) {
  Dice dice(1);
  for (const double variance : {DBL_MIN, 1e-9, 0.056, 0.0585, 150.0, 151.0, 1e9, DBL_MAX}) {
    expect_all_within_one(noise(dice, variance, 33, 30));
  }
  // Several tiles; and distances whose squares pass 2^31.
  expect_all_within_one(noise(dice, 3, 8195, 3));
  expect_all_within_one(noise(dice, 1, 46342, 1));
  expect_all_within_one(noise(dice, 1, 1, 46342));
}

TEST(GaussianBlur, LargeImagesStreamAndShard) {
  Dice dice(2);
  for (const double variance : {9.0, 140.0, 900.0, 3e5}) {
    const Document input = noise(dice, variance, 700, 530);
    const Document expected = solve("tbb", input);
    EXPECT_TRUE(variance < 1e5 || check_sample(input, expected).passed());
    Settings small = with_limits("max_alloc=96K,global_mem=400K");
    small.device = three_devices();
    const Using scope(small);
    EXPECT_TRUE(are_right(input, expected, {"opencl"})) << variance;
  }
}

TEST(GaussianBlur, AStripThatCannotFitSaysWhatItNeeded) {
  Dice dice(3);
  const Document input = noise(dice, 100, 2000, 100);
  const Using scope(with_limits("max_alloc=64K"));
  EXPECT_THAT(refusal(ErrorKind::device_memory, [&] { solve("opencl", input); }),
              HasSubstr("needs 134000 bytes"));
}

TEST(GaussianBlur, APixelMayBeOffByTwoButNotThree) {
  const Document input = input_of("gaussian_blur", Input{1, 1, 1, {200}});
  const Document expected = solve("ref", input);
  for (const int level : {28, 29, 31, 33, 34}) {
    const Document got = output_for(input, Output{{static_cast<std::uint8_t>(level)}});
    EXPECT_EQ(check_output(input, expected, got, false).passed(), level > 28 && level < 34);
    EXPECT_EQ(check_sample(input, got).passed(), level > 28 && level < 34);
  }
}

TEST(GaussianBlur, InvalidInputsAreNamed) {
  for (const double variance : {0.0, -1.0, DBL_MIN / 2, double{NAN}, double{INFINITY}}) {
    EXPECT_THAT(fault_in("gaussian_blur", Input{variance, 0, 0, {}}),
                HasSubstr(fmt::format("variance is {}", variance)));
  }
  EXPECT_THAT(fault_in("gaussian_blur", Input{1, 65536, 65536, {}}),
              HasSubstr("image has 0 bytes, but w = 65536 and h = 65536 make 4294967296"));
  EXPECT_THAT(
      refusal(ErrorKind::usage, [] { generate_input(find_puzzle("gaussian_blur"), 65536, 1); }),
      HasSubstr("the largest n is 65535"));
}

}  // namespace
}  // namespace puzzler::gaussian_blur
