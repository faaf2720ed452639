#include "puzzles/decompose/puzzle.hpp"
#include "tests/support/engines.hpp"

namespace puzzler::decompose {
namespace {

using namespace test;

// Multiples of a power of two make the most singular matrices.
TEST(Decompose, IsRightForAnySizeAndSeed) {
  for_seeds(30, [](Dice& dice) {
    const Input input{dice.pick({dice.between(0, 300), 64 * dice.between(1, 4)}),
                      dice.pick({0U, dice.between(0, UINT32_MAX)})};
    EXPECT_TRUE(agree_with_reference(input_of("decompose", input)));
  });
}

TEST(Decompose, TheEnginesAgreePastABlockOfRowsAndABatchOfPanels) {
  const Document input = input_of("decompose", Input{3400, 5});
  EXPECT_TRUE(are_right(input, solve("tbb", input), {"opencl"}));
}

TEST(Decompose, APivotMayLieFarBelowItsPanel) {
  // One here is beyond the rows that the kernel keeps in local memory.
  EXPECT_TRUE(agree_with_reference(generate_input(find_puzzle("decompose"), 1024, 2)));
}

TEST(Decompose, AMatrixTooLargeIsRefusedBeforeItIsMade) {
  const Document input = input_of("decompose", Input{UINT32_MAX, 1});
  for (const char* variant : {"ref", "tbb"}) {
    EXPECT_THAT(refusal(ErrorKind::memory, [&] { solve(variant, input); }),
                HasSubstr("decompose at n = 4294967295"));
  }
  EXPECT_THAT(refusal(ErrorKind::device_memory, [&] { solve("opencl", input); }),
              HasSubstr("'matrix'"));
}

}  // namespace
}  // namespace puzzler::decompose
