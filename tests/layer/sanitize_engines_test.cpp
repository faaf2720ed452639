// --sanitize on engines, whose launches the runtime may split.
#include "base/text.hpp"
#include "run/trial.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::test {
namespace {

Settings sanitizing(std::string_view limits = "") {
  Settings chosen = with_limits(limits);
  chosen.sanitize = check::parse_checks("all");
  return chosen;
}

class SanitizeSplitLaunch : public testing::Test {
 protected:
  /// Every item writes its own element, and item (70, 9) also writes element `also`.
  void paint(int also) {
    const auto grid = device.allocate<std::uint32_t>("grid", {100, 10});
    device.launch("paint", Range(100, 10).in_groups_of(8, 2), grid, also);
    device.finish();
  }

  const Using scope{sanitizing("launch_groups=3")};
  Device device = open(R"(
kernel void paint(LaunchRange range, global uint* cells, int also) {
  if (!in_range(range)) return;
  const uint x = item_index(range, 0), y = item_index(range, 1);
  cells[y * 100 + x] = x;
  if (x == 70 && y == 9) cells[also] = x;
})");
};

TEST_F(SanitizeSplitLaunch, NumbersItemsAsTheUserDoes) {
  paint(970);
  EXPECT_TRUE(contains_all(refusal(ErrorKind::debug, [&] { paint(1000); }),
                           {"test.cl:6: out_of_bounds: work-item (70, 9) of kernel 'paint'",
                            "wrote cells[1000], past the end of buffer 'grid'",
                            "launched at tests/layer/sanitize_engines_test.cpp:"}));
}

TEST_F(SanitizeSplitLaunch, HasRacesBetweenItsPiecesFound) {
  EXPECT_TRUE(contains_all(refusal(ErrorKind::debug, [&] { paint(233); }),
                           {"race: ", "work-item (70, 9)", "work-item (33, 2)",
                            "test.cl:5: ", "test.cl:6: ", "groups (8, 4) and (4, 1)"}));
}

TEST_F(SanitizeSplitLaunch, DoesNotRaceWithEarlierLaunches) {
  const auto grid = device.allocate<std::uint32_t>("grid", {100, 10});
  // The same places get other values from other items, for more launches than a cell can number.
  for (int turn = 0; turn < 70; ++turn)
    device.launch("paint", Range(100, 10).in_groups_of(turn % 2 == 0 ? 8 : 4, 2), grid, 970);
  EXPECT_EQ(grid.download()[999], 99);
}

std::vector<std::string> opencl_engines() {
  std::vector<std::string> names;
  for (const EngineEntry* engine : all_engines()) {
    if (engine->uses_opencl() && !engine->name.ends_with(".opt")) names.push_back(engine->name);
  }
  return names;
}

using SanitizeEngine = testing::TestWithParam<std::string>;

TEST_P(SanitizeEngine, IsCleanAndRight) {
  for (const int n : {33, 130}) {
    const Result result = shell(fmt::format(
        "run_puzzle {} {} 2 --seed 3 --sanitize --plugin \"$EXAMPLES\"", GetParam(), n));
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_THAT(result.out, HasSubstr("verdict  correct"));
    EXPECT_THAT(result.err, Not(HasSubstr("not checked")));
  }
}

INSTANTIATE_TEST_SUITE_P(Sanitize, SanitizeEngine, testing::ValuesIn(opencl_engines()),
                         [](const auto& info) { return replace_all(info.param, ".", "_"); });

TEST(SanitizeCommands, NameAnEnginesFault) {
  const std::string engine = "random_projection.write_past_end --plugin \"$MISTAKES\"";
  EXPECT_TRUE(fails("run_puzzle " + engine + " 20 --sanitize", {"out_of_bounds", "faulty.cl:"}));
  EXPECT_TRUE(
      fails("create_puzzle_input random_projection 20 0 | PUZZLER_SANITIZE=all "
            "execute_puzzle " +
                engine + " 0",
            {"out_of_bounds", "faulty.cl:"}));
  EXPECT_TRUE(refuses("run_puzzle " + engine + " 20 --sanitize --debug=deep", {"choose one"}));
}

}  // namespace
}  // namespace puzzler::test
