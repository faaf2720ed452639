#include <cmath>

#include "model/acceptance.hpp"
#include "puzzles/ising_spin/batches.hpp"
#include "puzzles/shared/congruential.hpp"
#include "tests/support/engines.hpp"

namespace puzzler::ising_spin {
namespace {

using namespace test;

Input any_table(Dice& dice, std::uint32_t n, std::uint32_t steps, std::uint32_t runs) {
  Input input{n, dice.between(0, UINT32_MAX), steps, runs, List<std::uint32_t>(10)};
  for (std::uint32_t& entry : input.table)
    entry = dice.one_in(4) ? dice.pick({0U, 1U, UINT32_MAX}) : dice.between(0, UINT32_MAX);
  return input;
}

TEST(IsingSpin, IsRightForAnyTableAndShape) {
  on_every_target([] {
    for_seeds(30, [](Dice& dice) {
      const std::uint32_t n = dice.one_in(10) ? 401 : dice.between(0, 70);
      EXPECT_TRUE(agree_with_reference(
          input_of("ising_spin", any_table(dice, n, dice.between(0, 5), dice.between(0, 6)))));
    });
  });
}

TEST(IsingSpin, IsRightInStripsAndWithNoRoomForThem) {
  for (const char* limits : {"local_mem=1K", "local_mem=256"}) {
    const Using scope(with_limits(limits));
    for_seeds(8, [](Dice& dice) {
      EXPECT_TRUE(agree_with_reference(
          input_of("ising_spin", any_table(dice, dice.between(1, 96), dice.between(7, 25), 2))));
    });
  }
}

TEST(IsingSpin, ASmallLatticeWrapsForManySteps) {
  Dice dice(1);
  for (const std::uint32_t n : {1, 2, 3, 32, 33})
    EXPECT_TRUE(agree_with_reference(input_of("ising_spin", any_table(dice, n, 600, 2)))) << n;
}

TEST(IsingSpin, DrawsAreRoundedBeforeTheyAreCompared) {
  // Every threshold lies just above one cell's draw, which as integers would flip it.
  int ties = 0;
  for_seeds(30, [&](Dice& dice) {
    Input input = any_table(dice, 40, 2, 1);
    const std::uint32_t draw = Leap::of(1600 + dice.between(0, 1599))(Random(input.seed).next());
    input.table.assign(10, draw + dice.between(1, 200));
    ties += static_cast<float>(draw) == static_cast<float>(input.table[0]) ? 1 : 0;
    EXPECT_TRUE(agree_with_reference(input_of("ising_spin", input)));
  });
  EXPECT_GT(ties, 3);
  EXPECT_EQ(exact_thresholds({0, 0, 0, 0, List<std::uint32_t>(10, UINT32_MAX)})[0], 0xffffff80);
}

TEST(IsingSpin, BatchesRunsAndStepsToFitTheDevice) {
  const Using scope(with_limits("max_alloc=1K,global_mem=8K"));
  Dice dice(1);
  EXPECT_TRUE(agree_with_reference(input_of("ising_spin", any_table(dice, 33, 150, 7))));
}

TEST(IsingSpin, NaNMatchesOnlyNaN) {
  const Document input = input_of("ising_spin", Input{1, 0, 1, 1, List<std::uint32_t>(10, 0)});
  const auto accepts = [&](double expected, double got) {
    return check_output(input, output_for(input, Output{{1}, {expected}}),
                        output_for(input, Output{{1}, {got}}), false)
        .passed();
  };
  EXPECT_TRUE(accepts(NAN, -NAN) && accepts(0, 1e-9));
  EXPECT_FALSE(accepts(NAN, 0) || accepts(0, NAN) || accepts(0, 2e-9));
}

TEST(IsingSpin, AShortTableIsNamed) {
  EXPECT_THAT(fault_in("ising_spin", Input{1, 0, 1, 1, {1, 2}}),
              HasSubstr("table has 2 items, but must have 10"));
}

}  // namespace
}  // namespace puzzler::ising_spin
