#include <cfloat>
#include <cmath>

#include "base/text.hpp"
#include "puzzles/julia/trap.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::julia {
namespace {

using namespace test;

TEST(Julia, IsExactForAnyConstantAndShape) {
  on_every_target([] {
    for_seeds(40, [](Dice& dice) {
      const auto part = [&](double most) {
        return dice.one_in(3) ? dice.pick({0.0F, -1.0F, 0.25F, -0.75F, -2.0F, 1e-40F, FLT_MAX})
                              : static_cast<float>(dice.real(-most, most));
      };
      const Input input{dice.between(0, 90), dice.between(0, 40), part(1.1), part(0.8),
                        dice.pick({0U, 6U, 7U, 255U, 256U, dice.between(1, 1500)})};
      EXPECT_TRUE(agree_with_reference(input_of("julia", input)));
    });
  });
}

TEST(Julia, NoOrbitLeavesATrap) {
  int traps = 0;
  for_seeds(300, [&](Dice& dice) {
    const Input input{1, 1, static_cast<float>(dice.real(-1.4, 0.4)),
                      static_cast<float>(dice.real(0, 0.8)), 2000};
    const Trap trap = find_trap(input);
    if (trap.radius_squared < 0) return;
    ++traps;
    const double angle = dice.real(0, 7);
    auto a = static_cast<float>(trap.re + std::sqrt(trap.radius_squared) * std::cos(angle));
    auto b = static_cast<float>(trap.im + std::sqrt(trap.radius_squared) * std::sin(angle));
    for (int k = 0; k < 5000; ++k)
      std::tie(a, b) = std::pair(a * a - b * b + input.c_re, 2 * a * b + input.c_im);
    EXPECT_LT(a * a + b * b, 4);
  });
  EXPECT_GT(traps, 100);
}

TEST(Julia, AHugeLimitCostsNothingOnceOrbitsSettle) {
  const Document quick = input_of("julia", Input{60, 40, -0.12F, 0.74F, 5000});
  EXPECT_TRUE(
      are_right(input_of("julia", Input{60, 40, -0.12F, 0.74F, UINT32_MAX}), solve("ref", quick)));
}

TEST(Julia, StreamsAnImageLargerThanTheDevice) {
  const Using scope(with_limits("max_alloc=4K,global_mem=32K"));
  EXPECT_TRUE(agree_with_reference(input_of("julia", Input{9001, 7, -0.8F, 0.156F, 50})));
}

TEST(Julia, ADeviceWithoutSubnormalsIsRefusedWhereTheyMatter) {
  const Scratch scratch;
  scratch.write("julia.cl", replace_all(read_bytes("kernels/julia.cl"), "*result = product(x, x)",
                                        "*result = 0"));
  Settings chosen = default_settings();
  chosen.kernel_folder = scratch.path();
  const Using scope(chosen);
  EXPECT_THAT(refusal(ErrorKind::device,
                      [] {
                        solve("opencl", input_of("julia", Input{5, 5, -1, 0, 9}));
                      }),
              HasSubstr("no subnormal numbers"));
}

TEST(Julia, IsDrawnWithOrWithoutItsInput) {
  const Scratch scratch;
  EXPECT_TRUE(succeeds(
      "create_puzzle_input julia 50 | execute_puzzle 0 | puzzler show - --png " + scratch["a.png"],
      {"50 x 33"}));
}

TEST(Julia, FaultsAreNamed) {
  EXPECT_THAT(fault_in("julia", Input{1, 1, 0, INFINITY, 1}), HasSubstr("c_im is inf"));
  EXPECT_THAT(fault_in("julia", Input{65536, 65536, 0, 0, 1}),
              HasSubstr("w is 65536 and h is 65536"));
  EXPECT_NO_THROW(generate_input(find_puzzle("julia"), 80264, 1));
  EXPECT_THAT(refusal(ErrorKind::usage, [] { generate_input(find_puzzle("julia"), 80265, 1); }),
              HasSubstr("largest n is 80264"));
}

}  // namespace
}  // namespace puzzler::julia
