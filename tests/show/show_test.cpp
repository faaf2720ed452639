// `puzzler show`
#include <png.h>

#include <cmath>

#include "puzzles/gaussian_blur/puzzle.hpp"
#include "puzzles/heat_world/puzzle.hpp"
#include "tests/plugin/toys.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::test {
namespace {

class Show : public testing::Test {
 protected:
  void save(const std::string& name, const std::string& puzzle, Role role, std::any body) const {
    scratch.write(name, encode({&find_puzzle(puzzle), role, 5, 9, std::move(body)}));
  }

  /// The width, and then each pixel in hex.
  [[nodiscard]] std::string pixels() const {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    png_image_begin_read_from_file(&image, scratch.path("é.png").c_str());
    std::vector<std::array<std::uint8_t, 3>> colours(image.width * image.height);
    png_image_finish_read(&image, nullptr, colours.data(), 0, nullptr);
    std::string text = fmt::format("{}:", image.width);
    for (const auto& [r, g, b] : colours) text += fmt::format(" {:02x}{:02x}{:02x}", r, g, b);
    return text;
  }

  const Scratch scratch;
  const std::string show = "cd " + scratch[""] + " && puzzler show --plugin \"$PLUGIN\" ";
};

TEST_F(Show, PrintsEveryTypeOfField) {
  save("in", "echo", Role::input,
       toys::Everything{1,
                        -2,
                        UINT64_MAX,
                        0.5F,
                        -INFINITY,
                        {7, 9},
                        {},
                        {1, NAN, 2},
                        {{1, 0}},
                        {{0, 2, 2}, {3, 4}},
                        {-5},
                        {{0, 1}, {6}}});
  EXPECT_TRUE(
      succeeds(show + "- < in", {"an input of echo, made at size 5\n",
                                 "3 values from 1 to 2, mean 1.5, 1 NaN: 1, nan, 2", "2 lists"}));
  EXPECT_EQ(
      json_at(shell(show + "in --json").out, "/fields"),
      R"({"bits":[1,0],"bytes":[7,9],"f32":0.5,"f64":"-Infinity","floats":[1.0,"NaN",2.0],"i32":-2,)"
      R"("lists":[[3,4],[]],"longs":[],"rows":{"label":[-5],"targets":[[6]]},"u32":1,"u64":18446744073709551615})");
}

TEST_F(Show, DrawsImagesAndTheirDifference) {
  save("in", "gaussian_blur", Role::input, gaussian_blur::Input{1, 3, 1, {0, 128, 255}});
  save("a", "gaussian_blur", Role::output, gaussian_blur::Output{{10, 20, 30}});
  save("b", "gaussian_blur", Role::output, gaussian_blur::Output{{18, 20, 22}});
  EXPECT_TRUE(succeeds(show + "in --png é.png", {"3 x 1"}));
  EXPECT_EQ(pixels(), "3: 000000 808080 ffffff");
  EXPECT_TRUE(succeeds(show + "a in b --png é.png",
                       {"2 of 3 values differ, most at [0]: 10 against 18", "red +8"}));
  EXPECT_EQ(pixels(), "3: be1919 ffffff 1446b4");
  EXPECT_TRUE(fails(show + "a --png é.png", {"name its input too"}));
}

TEST_F(Show, MarksInsulatorsAndNaNs) {
  save("in", "heat_world", Role::input, heat_world::Input{2, 0, {2, 1, 1, 1}, {0, 0, 1, -1}});
  EXPECT_TRUE(succeeds(show + "in --png é.png"));
  EXPECT_EQ(pixels(), "2: 5a5a5a ffffff be1919 1446b4");
  save("a", "heat_world", Role::output, heat_world::Output{{0, 0, 1, 1}});
  save("b", "heat_world", Role::output, heat_world::Output{{0, NAN, 1, 1}});
  EXPECT_TRUE(succeeds(show + "a b --png é.png", {"0 against nan", "magenta"}));
  EXPECT_EQ(pixels(), "2: ffffff ff00ff ffffff ffffff");
}

TEST_F(Show, PrintsAnInvalidInputAndThenItsFault) {
  save("in", "halve", Role::input, toys::Number{-3});
  const Result result = shell(show + "in");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("-3"));
  EXPECT_THAT(result.err, HasSubstr("value is -3"));
}

TEST_F(Show, RefusesWhatItCannotShow) {
  save("number", "halve", Role::output, toys::Number{1});
  save("in", "gaussian_blur", Role::input, gaussian_blur::Input{1, 0, 0, {}});
  save("wide", "gaussian_blur", Role::input,
       gaussian_blur::Input{1, 1000001, 1, List<std::uint8_t>(1000001, 0)});
  save("one", "gaussian_blur", Role::output, gaussian_blur::Output{{1}});
  save("four", "gaussian_blur", Role::output, gaussian_blur::Output{{1, 2, 3, 4}});
  for (const auto& [words, message] :
       {std::pair("number --png a.png", "has no picture; those of gaussian_blur"),
        {"one --png one", "ends in .png"},
        {"one four --json", "prints one file"},
        {"one number", "the first file is for gaussian_blur"},
        {"in in", "one too many"},
        {"in --png a.png", "no pixels"},
        {"wide --png a.png", "1000000 a side"},
        {"in one --png a.png", "does not fit the input"},
        {"one four --png a.png", "differ in size"},
        {"absent", "No such file"}}) {
    EXPECT_TRUE(fails(show + words, {message}));
  }
}

}  // namespace
}  // namespace puzzler::test
