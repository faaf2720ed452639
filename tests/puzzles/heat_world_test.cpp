#include <cmath>

#include "model/acceptance.hpp"
#include "puzzles/heat_world/puzzle.hpp"
#include "tests/support/engines.hpp"

namespace puzzler::heat_world {
namespace {

using namespace test;

/// One cell in `rarity` is inert, and one in `coldness` has heat.
Input plate(Dice& dice, std::uint32_t n, float rate, std::uint32_t rarity, std::uint32_t coldness,
            double hottest) {
  Input input{n, rate, {}, {}};
  for (std::uint32_t cell = 0; cell < n * n; ++cell) {
    const bool border = cell < n || cell >= n * n - n || (cell + 1) % n < 2;
    const std::uint32_t kind = border || dice.one_in(rarity) ? dice.between(1, 3) : 0;
    input.kinds.push_back(kind | dice.between(0, 1) << 9);
    const double size = (kind & insulator) != 0 ? 1e30 : hottest * dice.one_in(coldness);
    input.heat.push_back(static_cast<float>(dice.pick({-size, size, dice.real(-size, size)})));
  }
  return input;
}

TEST(HeatWorld, IsRightOnAnyPlate) {
  for_seeds(60, [](Dice& dice) {
    const float rate = dice.pick({0.0F, 1e-42F, 1e-17F, 1e-6F, 0.1F, 1.0F, 3.0F, 3.9999998F});
    const double hottest = dice.pick({1.0, 1.0, 1e-20, 1e-40, 5.0, 1e30});
    const Document input =
        input_of("heat_world", plate(dice, dice.pick({1U, 2U, 3U, 17U, 45U}), rate,
                                     dice.pick({2U, 30U}), dice.pick({1U, 20U}), hottest));
    const Document expected = solve("ref", input);
    EXPECT_TRUE(are_right(input, expected, {"opencl"}));
    on_every_target([&] { EXPECT_TRUE(are_right(input, expected, {"tbb"})); });
  });
}

TEST(HeatWorld, RoundsAsDefinedWhereHugeNeighboursCancel) {
  for_seeds(40, [](Dice& dice) {
    Input cancelling{3, 0.1F, List<std::uint32_t>(9, held), List<float>(9, 0)};
    cancelling.kinds[4] = 0;
    cancelling.heat[3] = static_cast<float>(dice.real(-1, 1));
    cancelling.heat[7] = -(cancelling.heat[1] = static_cast<float>(dice.real(2, 1e5)));
    for (const Input& body : {cancelling, plate(dice, 17, 0.7F, 3, 1, 50)}) {
      const Document input = input_of("heat_world", body);
      const auto heat = [&](const char* variant) {
        return std::any_cast<Output>(solve(variant, input).body).heat;
      };
      EXPECT_EQ(heat("tbb"), heat("ref"));
      EXPECT_EQ(heat("opencl"), heat("ref"));
    }
  });
}

TEST(HeatWorld, HeatWakesTheTilesThatItReaches) {
  Dice dice(1);
  Input cold = plate(dice, 300, 3.5F, 5000, 1, 0);
  // Beside the corners of the CPU's tiles and the GPU's, but outside the next ones' halos.
  for (const std::size_t at : {78, 110, 275}) {
    cold.kinds[at * 300 + at] = held;
    cold.heat[at * 300 + at] = 1;
  }
  const Document input = input_of("heat_world", cold);
  const Document expected = solve("ref", input);
  EXPECT_TRUE(are_right(input, expected));
  const Using scope(with_limits("work_group=36"));
  EXPECT_TRUE(are_right(input, expected, {"opencl"}));
}

TEST(HeatWorld, OneWarmRowIsSentByItself) {
  Dice dice(4);
  Input cold = plate(dice, 400, 0.1F, 5000, 1, 0);
  std::fill(cold.heat.begin(), cold.heat.end(), 0);
  for (const std::size_t cell : {400 * 95 + 1, 400 * 95 + 398}) {
    cold.kinds[cell] = held;
    cold.heat[cell] = -1;
  }
  EXPECT_TRUE(agree_with_reference(input_of("heat_world", cold)));
}

TEST(HeatWorld, ALargePlateStreamsInStrips) {
  Dice dice(2);
  const Document input = input_of("heat_world", plate(dice, 150, 2, 50, 1, 1));
  const Document expected = solve("ref", input);
  for (const char* limits : {"max_alloc=64K", "global_mem=150K", "global_mem=100K,work_group=1"}) {
    const Using scope(with_limits(limits));
    EXPECT_TRUE(are_right(input, expected, {"opencl"})) << limits;
  }
  const Using scope(with_limits("max_alloc=8K"));
  EXPECT_THAT(refusal(ErrorKind::device_memory, [&] { solve("opencl", input); }),
              HasSubstr("'heat'"));
}

TEST(HeatWorld, TheStrictRuleRejectsWhatTheCoursesLetsThrough) {
  Dice dice(3);
  const Document input = input_of("heat_world", plate(dice, 64, 0.1F, 1000, 100, 1e-4));
  const Document expected = solve("ref", input);
  const auto verdicts = [&](float scale, float nudge) {
    auto output = std::any_cast<Output>(expected.body);
    for (float& heat : output.heat) heat *= std::abs(heat) < 1 ? scale : 1;
    output.heat[2000] += nudge;
    const Document got = output_for(input, output);
    return std::pair(check_output(input, expected, got, false).passed(),
                     check_output(input, expected, got, true).passed());
  };
  EXPECT_EQ(verdicts(1.00001F, 0), std::pair(true, true));
  EXPECT_EQ(verdicts(1.001F, 0), std::pair(true, false));
  EXPECT_EQ(verdicts(0, 0), std::pair(true, false));
  // One cell may be off by n^2 / 2^20.
  EXPECT_EQ(verdicts(1, 0.0039F), std::pair(true, false));
  EXPECT_EQ(verdicts(1, 0.0040F), std::pair(false, false));
  EXPECT_EQ(verdicts(1, INFINITY), std::pair(false, false));
}

TEST(HeatWorld, InvalidInputsAreNamed) {
  const auto fault = [](const Input& input) { return fault_in("heat_world", input); };
  EXPECT_THAT(fault({0, 1, {}, {}}), HasSubstr("n is 0"));
  EXPECT_THAT(fault({65536, 1, {}, {}}),
              HasSubstr("kinds has 0 items, but n = 65536 makes 4294967296"));
  EXPECT_THAT(fault({1, 1, {1}, {0, 0}}), HasSubstr("heat has 2 items"));
  EXPECT_THAT(fault({1, 1, {4}, {0}}), HasSubstr("kinds[0] is 4"));
  for (const float rate : {4.0F, -0.5F, NAN}) {
    EXPECT_THAT(fault({1, rate, {1}, {0}}), HasSubstr(fmt::format("rate is {}", rate)));
  }
  for (const float heat : {-2e30F, NAN}) {
    EXPECT_THAT(fault({1, 1, {2}, {heat}}), HasSubstr(fmt::format("heat[0] is {}", heat)));
  }
}

}  // namespace
}  // namespace puzzler::heat_world
