#include "puzzles/random_walk/puzzle.hpp"
#include "tests/support/engines.hpp"

namespace puzzler::random_walk {
namespace {

using namespace test;

/// With `hot` above 0, most edges lead to the last so many vertices.
Input graph(Dice& dice, std::uint32_t n, std::uint32_t degree, bool is_even, std::uint32_t hot) {
  Input input{dice.between(0, UINT32_MAX), dice.between(0, 300), dice.between(0, 400), {}, {}, {}};
  for (std::uint32_t i = 0; i < n; ++i) {
    input.labels.push_back(i);
    input.visits.push_back(dice.pick({0U, 0U, 5U, UINT32_MAX - 2}));
    for (std::uint32_t left = is_even ? degree : dice.between(1, degree); left > 0; --left)
      input.targets.items.push_back(
          dice.between(hot > 0 && !dice.one_in(8) ? n - std::min(n, hot) : 0, n - 1));
    input.targets.end_list();
  }
  return input;
}

TEST(RandomWalk, IsRightForAnyDegreesCountsAndHotVertices) {
  on_every_target([] {
    for_seeds(20, [](Dice& dice) {
      const Input input = graph(dice, dice.between(1, 300), dice.pick({1U, 2U, 7U, 64U}),
                                dice.one_in(2), dice.pick({0U, 1U, 9U}));
      EXPECT_TRUE(agree_with_reference(input_of("random_walk", input)));
    });
  });
}

TEST(RandomWalk, CountersOfEveryWidthCarryRightly) {
  // This leaves 192 words: counters of 32, 16, 8 and 4 bits, and then too few.
  const Using scope(with_limits("local_mem=1K"));
  for (const std::uint32_t n : {190, 381, 765, 1531, 2000, 65537}) {
    Dice dice(n);
    Input input = graph(dice, n, 3, n % 2 == 0, 9);
    input.walks = 200;
    input.steps = n == 381 ? 70000 : 900;
    EXPECT_TRUE(agree_with_reference(input_of("random_walk", input))) << n;
  }
}

TEST(RandomWalk, SharesAndBatchesItsWalks) {
  Settings chosen = with_limits("max_alloc=4K");
  chosen.device = three_devices();
  const Using scope(chosen);
  Dice dice(1);
  Input input = graph(dice, 50, 4, false, 0);
  input.walks = 20000;
  input.steps = 5;
  EXPECT_TRUE(agree_with_reference(input_of("random_walk", input)));
}

TEST(RandomWalk, FaultsAreNamed) {
  EXPECT_THAT(fault_in("random_walk", Input{}), HasSubstr("vertices has 0 items"));
  EXPECT_THAT(fault_in("random_walk", Input{0, 1, 1, {4}, {{0, 1}, {0}}, {0}}),
              HasSubstr("vertices[0] has the label 4"));
  EXPECT_THAT(fault_in("random_walk", Input{0, 1, 1, {0}, {{0, 0}, {}}, {0}}),
              HasSubstr("vertices[0] has 0 targets"));
  EXPECT_THAT(fault_in("random_walk", Input{0, 1, 1, {0}, {{0, 1}, {1}}, {0}}),
              HasSubstr("vertices[0] has the target 1"));
}

}  // namespace
}  // namespace puzzler::random_walk
