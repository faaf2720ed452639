#include "model/acceptance.hpp"
#include "puzzles/integral/nodes.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::integral {
namespace {

using namespace test;

List<float> reals(Dice& dice, std::size_t count, double least, double most) {
  List<float> values(count);
  for (float& value : values) value = static_cast<float>(dice.real(least, most));
  return values;
}

TEST(Integral, IsRightForAnyForm) {
  for_seeds(200, [](Dice& dice) {
    const double shift = dice.pick({0.5, 0.5, 12.0, 1e30});
    const double entry = dice.pick({0.0, 0.2, 1.0, 1.0, 50.0, 1e30});
    const Input input{static_cast<std::int32_t>(dice.between(1, 50)), reals(dice, 3, -shift, shift),
                      reals(dice, 9, -entry, entry), reals(dice, 3, -7, 8)};
    EXPECT_TRUE(agree_with_reference(input_of("integral", input)));
  });
}

// Low bounds on two axes keep the reference quick. Shifts move the box from the peak into
// underflow.
TEST(Integral, CoarseNodesStandForAFineGrid) {
  int coarse = 0;
  for_seeds(30, [&](Dice& dice) {
    Input input{
        static_cast<std::int32_t>(dice.between(900, 3000)), {}, reals(dice, 9, -0.4, 0.4), {}};
    for (std::size_t i = 0; i < 3; ++i) {
      input.upper.push_back(static_cast<float>(-6 + 12.0 * dice.between(1, 40) / input.r));
      input.shift.push_back(
          6 * (input.matrix[3 * i] + input.matrix[3 * i + 1] + input.matrix[3 * i + 2]));
    }
    input.upper[dice.between(0, 2)] = 2;
    input.shift[0] += dice.pick({0.0F, 0.0F, 9.0F, 13.0F, 40.0F});
    const std::optional<Nodes> nodes = coarse_grid(input, 6);
    coarse += nodes && std::ssize(nodes->front().places) < points_along(input, 0) / 2 ? 1 : 0;
    EXPECT_TRUE(agree_with_reference(input_of("integral", input)));
  });
  EXPECT_GT(coarse, 15);
}

TEST(Integral, AHugeGridApproachesTheIntegral) {
  const Document input =
      input_of("integral", Input{100000, {0, 0, 0}, {1, 0, 0, 0, 1, 0, 0, 0, 2}, {0, 9, 9}});
  for (const char* variant : {"tbb", "opencl"}) {
    EXPECT_NEAR(std::any_cast<Output>(solve(variant, input).body).total, 0.25, 1e-4) << variant;
  }
}

TEST(Integral, RunsWithoutDoublePrecision) {
  const Scratch scratch;
  scratch.write("integral.cl", "#undef cl_khr_fp64\n" + read_bytes("kernels/integral.cl"));
  EXPECT_TRUE(succeeds("run_puzzle integral.opencl 60 0 --seed 1 --kernel-dir " + scratch[""],
                       {"verdict  correct"}));
}

TEST(Integral, TheAllowanceIsRelative) {
  const Document input =
      input_of("integral", Input{100, List<float>(3, 0), List<float>(9, 0), List<float>(3, 0)});
  const auto passes = [&](double expected, double got) {
    return check_output(input, output_for(input, Output{expected}), output_for(input, Output{got}),
                        false)
        .passed();
  };
  EXPECT_TRUE(passes(2, 2.000019));
  EXPECT_FALSE(passes(2, 1.999979));
  EXPECT_TRUE(passes(0, 0));
  EXPECT_FALSE(passes(0, 1e-300));
}

TEST(Integral, TheStrictRuleNeverAcceptsZero) {
  const Document input = generate_input(find_puzzle("integral"), 300000, 1);
  const Document expected = solve("tbb", input);
  EXPECT_TRUE(check_output(input, expected, output_for(input, Output{0}), false).passed());
  EXPECT_FALSE(check_output(input, expected, output_for(input, Output{0}), true).passed());
}

TEST(Integral, InvalidInputsAreNamed) {
  const List<float> three(3, 0);
  const List<float> nine(9, 0);
  EXPECT_THAT(fault_in("integral", Input{0, three, nine, three}), HasSubstr("r is 0"));
  EXPECT_THAT(fault_in("integral", Input{1, three, three, three}), HasSubstr("matrix has 3 items"));
  EXPECT_THAT(fault_in("integral", Input{1, {0, NAN, 0}, nine, three}),
              HasSubstr("shift[1] is nan"));
  EXPECT_THAT(fault_in("integral", Input{1, three, nine, {0, 0, -2e30F}}),
              HasSubstr("upper[2] is -2e+30"));
  EXPECT_TRUE(refuses("create_puzzle_input integral 2147483628", {"the largest n is 2147483627"}));
}

}  // namespace
}  // namespace puzzler::integral
