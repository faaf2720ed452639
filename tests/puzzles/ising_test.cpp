#include "puzzles/ising/puzzle.hpp"
#include "tests/support/engines.hpp"

namespace puzzler::ising {
namespace {

using namespace test;

TEST(Ising, IsRightAtAnyCutoff) {
  Settings chosen = default_settings();
  chosen.threads = 3;
  const Using scope(chosen);
  for_seeds(40, [](Dice& dice) {
    const Input input{dice.one_in(8) ? dice.between(144, 150) : dice.between(0, 70),
                      dice.between(0, UINT32_MAX),
                      dice.pick({0U, 2515933592U, UINT32_MAX, dice.between(1U << 31, UINT32_MAX)})};
    EXPECT_TRUE(agree_with_reference(input_of("ising", input)));
  });
}

TEST(Ising, TooLargeALatticeIsNamed) {
  EXPECT_THAT(fault_in("ising", Input{65536, 0, 0}),
              HasSubstr("n is 65536, but must be at most 65535"));
}

}  // namespace
}  // namespace puzzler::ising
