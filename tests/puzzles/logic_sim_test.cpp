#include <cmath>

#include "puzzles/logic_sim/method.hpp"
#include "tests/support/engines.hpp"

namespace puzzler::logic_sim {
namespace {

using namespace test;

/// Gates are listed last first, and read signals up to `reach` back.
Input circuit(Dice& dice, std::uint32_t registers, std::uint32_t gates, std::uint32_t reach,
              std::uint32_t ticks) {
  Input input{List<std::int32_t>(gates), List<std::int32_t>(gates), {}, {}, ticks};
  const auto signal = [&](std::uint32_t made) {
    return static_cast<std::int32_t>(made < registers ? made : 2 * registers + gates - 1 - made);
  };
  for (std::uint32_t made = registers; made < registers + gates; ++made) {
    input.left[signal(made) - registers] = signal(made - dice.between(1, std::min(reach, made)));
    input.right[signal(made) - registers] =
        signal(dice.between(0, dice.one_in(2) ? registers - 1 : made - 1));
  }
  for (std::uint32_t i = 0; i < registers; ++i) {
    input.feeds.push_back(signal(dice.between(0, registers + gates - 1)));
    input.start.values.push_back(dice.between(0, 1));
  }
  return input;
}

TEST(LogicSim, IsRightForAnyCircuit) {
  on_every_target([] {
    for_seeds(25, [](Dice& dice) {
      const Input input =
          circuit(dice, dice.pick({1U, 40U, dice.between(120, 600)}), dice.between(0, 900),
                  dice.pick({1U, 5U, 9999U}), dice.pick({0U, 1U, 63U, 64U, dice.between(2, 9000)}));
      EXPECT_TRUE(agree_with_reference(input_of("logic_sim", input)));
    });
  });
}

TEST(LogicSim, ManagesLongChainsAndHeavySharing) {
  Dice dice(1);
  EXPECT_TRUE(agree_with_reference(input_of("logic_sim", circuit(dice, 100, 300000, 1, 3))));

  // Each gate sums the two before it, so there are 2^200 paths, and the signals repeat a, b, a ^ b.
  Input shared{{}, {}, {302, 300}, {{1, 1}}, 1};
  for (std::int32_t gate = 0; gate < 301; ++gate) {
    shared.left.push_back(gate);
    shared.right.push_back(gate + 1);
  }
  const Document input = input_of("logic_sim", shared);
  EXPECT_TRUE(are_right(input, output_for(input, Output{{{0, 1}}}), {"ref", "tbb", "opencl"}));
}

TEST(LogicSim, OptForeseesThatAChainIsSlowOnAGpu) {
  Dice dice(1);
  const auto& work = find_engine("logic_sim.opt").work;
  Input chain = circuit(dice, 100, 30000, 1, 3);
  EXPECT_GT(work(chain).opencl.waits, 30000);
  std::swap(chain.left, chain.right);
  EXPECT_GT(work(chain).opencl.waits, 30000);
  EXPECT_EQ(work(generate_input(find_puzzle("logic_sim"), 30000, 1).body).opencl.waits, 0);
}

TEST(LogicSim, IsRightWhenThreadsShareTheFlattening) {
  Dice dice(1);
  for (const std::uint32_t reach : {1U, 300U, 999999U})
    EXPECT_TRUE(agree_with_reference(input_of("logic_sim", circuit(dice, 40000, 90000, reach, 2))));
}

TEST(LogicSim, TakesBillionsOfTicksBySquaring) {
  constexpr std::uint32_t ring = 601;
  Input input{{}, {}, {}, {List<std::uint8_t>(ring, 0)}, UINT32_MAX};
  for (std::uint32_t i = 0; i < ring; ++i)
    input.feeds.push_back(static_cast<std::int32_t>((i + ring - 1) % ring));
  Output expected{input.start};
  input.start.values[0] = expected.final.values[UINT32_MAX % ring] = 1;
  const Document document = input_of("logic_sim", input);
  EXPECT_TRUE(are_right(document, output_for(document, expected)));
}

TEST(LogicSim, TicksPlainlyWhereNoMatrixFits) {
  EXPECT_EQ(cheapest_schedule({1, INFINITY, 0, 0}, 1000).plain_ticks, 1000);
  const Using scope(with_limits("max_alloc=64K"));
  EXPECT_TRUE(agree_with_reference(generate_input(find_puzzle("logic_sim"), 1500, 1)));
}

TEST(LogicSim, EveryScheduleAddsUpToItsTicks) {
  for_seeds(200, [](Dice& dice) {
    const auto cost = [&] { return std::pow(10, dice.real(0, 4)); };
    const std::uint32_t ticks = dice.between(0, UINT32_MAX) >> dice.between(0, 31);
    const Schedule schedule = cheapest_schedule({cost(), cost(), cost(), cost()}, ticks);
    std::uint64_t total = schedule.plain_ticks;
    for (std::size_t i = 0; i < schedule.products.size(); ++i)
      total += std::uint64_t{schedule.stride} * schedule.products[i] << i;
    EXPECT_EQ(total, ticks);
  });
}

TEST(LogicSim, FaultsAreNamed) {
  EXPECT_THAT(fault_in("logic_sim", Input{{}, {}, {0}, {}, 1}),
              HasSubstr("start has 0 bits, but feeds has 1"));
  EXPECT_THAT(fault_in("logic_sim", Input{{0}, {-1}, {0}, {{0}}, 1}),
              HasSubstr("gates[0] has the signal -1"));
  EXPECT_THAT(fault_in("logic_sim", Input{{0}, {0}, {2}, {{0}}, 1}),
              HasSubstr("feeds[0] has the signal 2, but signals are from 0 to 1"));
  EXPECT_THAT(fault_in("logic_sim", Input{{0, 0}, {2, 1}, {0}, {{0}}, 1}),
              HasSubstr("gates[1] has the operand 1, which closes a cycle"));
  auto large = std::any_cast<Input>(generate_input(find_puzzle("logic_sim"), 20000, 1).body);
  large.right[150000] = 20000 + 150000;
  EXPECT_THAT(fault_in("logic_sim", large), HasSubstr("gates[150000] has the operand 170000"));
  EXPECT_THAT(
      refusal(ErrorKind::usage, [] { generate_input(find_puzzle("logic_sim"), 238609295, 1); }),
      HasSubstr("largest n is 238609294"));
}

}  // namespace
}  // namespace puzzler::logic_sim
