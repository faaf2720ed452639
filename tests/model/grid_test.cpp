// Where a wrong grid is said to be wrong.
#include "model/acceptance.hpp"
#include "model/field_arrays.hpp"
#include "model/grid_pattern.hpp"
#include "run/trial.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::test {
namespace {

using Where = std::function<bool(int x, int y)>;

bool one_in(unsigned count, int x, int y) {
  const std::uint32_t mixed = (x * 7919U + y) * 2654435761U;
  return ((mixed ^ mixed >> 15) * 2246822519U >> 8) % count == 0;
}

std::string pattern(int w, int h, const Where& is_wrong, const Where& is_checked = {}) {
  GridVerdicts grid{static_cast<std::uint64_t>(w), {}, {}};
  for (int i = 0; i < w * h; ++i) {
    grid.checked.push_back(!is_checked || is_checked(i % w, i / w));
    grid.wrong.push_back(grid.checked.back() && is_wrong(i % w, i / w));
  }
  return describe_pattern(grid);
}

TEST(Grid, EachPatternIsNamed) {
  const auto depth = [](int x, int y) { return std::min({x, y, 99 - x, 59 - y}); };
  const std::vector<std::pair<Where, std::string>> cases{
      {[](int x, int y) { return x == 7 && y == 9; }, "in one cell: x = 7, y = 9"},
      {[](int, int y) { return y >= 57; },
       "in the last 3 rows: x = 0 to 99, y = 57 to 59 (100% of the values there)"},
      {[](int, int y) { return y >= 10; }, "in the last 50 rows:"},
      {[](int x, int y) { return y >= 48 && !one_in(3, x, y); }, "in the last 12 rows"},
      {[](int x, int y) { return y >= 20 && one_in(2, x, y); }, "in the last 40 rows"},
      {[](int x, int) { return x == 99; }, "in the last column: x = 99, y = 0 to 59"},
      {[](int x, int) { return x < 2; }, "in the first 2 columns:"},
      {[](int, int y) { return y / 4 == 5; }, "in a band of rows: x = 0 to 99, y = 20 to 23"},
      {[](int x, int y) { return x >= 96 || y >= 48; },
       "in the last 12 rows and the last 4 columns (100%"},
      {[](int, int y) { return y % 59 == 0; }, "in the first row and the last row"},
      {[&](int x, int y) { return depth(x, y) < 2; },
       "in a border: x below 2 or above 97, y below 2 or above 57 (100%"},
      {[&](int x, int y) { return depth(x, y) < 5 && one_in(1 + depth(x, y), x, y); },
       "in a border: x below 5 or above 94, y below 5 or above 54"},
      {[](int x, int y) { return x / 16 == 2 && y / 16 == 1; },
       "in one block: x = 32 to 47, y = 16 to 31"},
      {[](int x, int y) { return x >= 96 && y >= 56; }, "in one block: x = 96 to 99"},
      {[](int x, int y) { return x >= 92 && y >= 52 && !one_in(3, x, y); }, "in one block"},
      {[](int x, int) { return x % 16 == 15; },
       "in the columns x = 15, 31, 47, 63, 79, 95, which repeat every 16"},
      {[](int x, int y) { return (x + 1) % 8 < 2 || (y + 1) % 8 < 2; },
       "which repeat every 8, and the rows y = 0, 7, 8, 15, 16, 23, ..., which repeat every 8"},
      {[](int x, int y) { return one_in(50, x, y); }, "in scattered cells"},
      {[](int x, int y) { return one_in(3, x, y); }, "in scattered cells"},
      {[](int x, int y) { return x == 5 + 80 * (y - 7) && y < 9; }, "in scattered cells"},
      {[](int x, int y) { return !one_in(5, x, y); }, "everywhere"},
      {[&](int x, int y) { return depth(x, y) > 0; }, "everywhere: x = 1 to 98, y = 1 to 58"},
  };
  for (const auto& [where, words] : cases) EXPECT_THAT(pattern(100, 60, where), HasSubstr(words));
}

TEST(Grid, ASmallOneOrASampleWillDo) {
  EXPECT_THAT(pattern(3, 3, [](int, int y) { return y == 2; }), HasSubstr("in the last row:"));
  EXPECT_THAT(pattern(3, 3, [](int x, int y) { return x != 1 || y != 1; }), HasSubstr("a border"));
  EXPECT_THAT(pattern(9, 1, [](int x, int) { return x > 5; }), HasSubstr("the last 3 columns"));
  EXPECT_THAT(pattern(2, 2, [](int, int) { return true; }), HasSubstr("everywhere"));
  const std::string sampled = pattern(
      500, 500, [](int, int y) { return y >= 400; }, [](int x, int y) { return one_in(99, x, y); });
  EXPECT_TRUE(contains_all(sampled, {"in the last 100 rows", "100% of the values checked there"}));
}

/// Spoils the last two rows of the reference's answer.
Document spoilt(const Document& right, std::size_t width) {
  Document wrong = right;
  std::visit(
      [&](auto values) {
        for (auto& value : values.last(2 * width)) value = value > 100 ? 0 : 200;
      },
      arrays_of(wrong.fields()).front().values);
  return wrong;
}

TEST(Grid, EveryPuzzleWithOneSaysWhereUnderEachRule) {
  for (const char* name : {"gaussian_blur", "heat_world", "julia"}) {
    const Document input = generate_input(find_puzzle(name), 24, 1);
    const Document right = answer_to(input).value_or(input);
    const Document wrong = spoilt(right, 24);
    const std::string first = name == std::string("julia") ? "(0, 14)" : "(0, 22)";
    EXPECT_TRUE(contains_all(check_output(input, right, wrong, true).report(),
                             {", at (x, y) = " + first, "is wrong in the last 2 rows"}));
    EXPECT_EQ(check_output(input, right, right, true).report(), "");
    if (!input.puzzle->sample) continue;
    EXPECT_THAT(check_sample(input, wrong).report(), HasSubstr("in the last 2 rows"));
  }
}

TEST(Grid, EachProgramSaysWhere) {
  const std::string words = "cells (22 x 11) is wrong in the last 3 rows";
  EXPECT_TRUE(fails("run_puzzle wall.whole_tiles 11 --plugin \"$PLUGIN\"", {words, "(0, 8)"}));
  EXPECT_THAT(shell("puzzler check wall.whole_tiles --plugin \"$PLUGIN\"").out,
              HasSubstr("cells (18 x 9) is wrong in the last row"));

  // The 2016 form has no input to give the width.
  const Scratch folder;
  const Document input = generate_input(find_puzzle("julia"), 30, 1);
  const Document right = answer_to(input).value_or(input);
  folder.write("right", encode(right));
  folder.write("wrong", encode(spoilt(right, 30)));
  EXPECT_TRUE(fails(fmt::format("compare_puzzle_output {} {}", folder["right"], folder["wrong"]),
                    {"image (30 x 20) is wrong in the last 2 rows"}));
}

}  // namespace
}  // namespace puzzler::test
