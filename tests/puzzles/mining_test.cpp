#include "model/acceptance.hpp"
#include "puzzles/mining/puzzle.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::mining {
namespace {

using namespace test;

std::uint64_t nonce_from(const std::string& variant, const Document& input) {
  return std::any_cast<Output>(solve(variant, input).body).nonce;
}

// The target is only just above the best of some tries, so a sieve that lost it would go further.
TEST(Mining, EveryEngineFindsTheEarliestSolution) {
  for_seeds(80, [](Dice& dice) {
    Input input{0, List<std::uint32_t>(4),
                dice.pick({dice.between(0, 9), dice.between(10, 200), 1500U})};
    for (std::uint32_t& word : input.key) word = dice.between(0, UINT32_MAX);
    std::pair best{UINT64_MAX, std::uint64_t{0}};
    for (std::uint64_t j = 0, tries = dice.between(1, 300000 / (input.rounds + 9)); j < tries;
         ++j) {
      best = std::min(best, {digest(input, j * nonce_step), j});
    }
    input.target = best.first + 1;
    const Document document = input_of("mining", input);
    EXPECT_EQ(nonce_from("ref", document), best.second * nonce_step);
    EXPECT_EQ(nonce_from("opencl", document), best.second * nonce_step);
    on_every_target([&] { EXPECT_EQ(nonce_from("tbb", document), best.second * nonce_step); });
  });
}

TEST(Mining, AFewLongTriesAreMadeOnTheHost) {
  for (const std::uint32_t rounds : {65535, 65536}) {
    const Document input = input_of("mining", Input{UINT64_MAX / 3, {1, 2, 3, 4}, rounds});
    const std::string log =
        log_of([&] { EXPECT_EQ(nonce_from("opencl", input), nonce_from("ref", input)); });
    EXPECT_EQ(log.find("the host made them") != std::string::npos, rounds == 65536);
    EXPECT_EQ(nonce_from("tbb", input), nonce_from("ref", input));
  }
}

TEST(Mining, ALongSearchIsSharedAmongDevices) {
  const Document input = generate_input(find_puzzle("mining"), 1500, 1);
  Settings chosen = default_settings();
  chosen.device = three_devices();
  const Using scope(chosen);
  EXPECT_EQ(nonce_from("opencl", input), nonce_from("tbb", input));
}

TEST(Mining, OnlyTheDigestDecides) {
  Input input{0, {1, 2, 3, 4}, 20};
  for (const int above : {0, 1}) {
    input.target = digest(input, 77) + above;
    const Document document = input_of("mining", input);
    const Document got = output_for(document, Output{77});
    EXPECT_EQ(check_output(document, output_for(document, Output{5}), got, false).passed(),
              above == 1);
    EXPECT_EQ(check_sample(document, got).passed(), above == 1);
  }
  EXPECT_TRUE(succeeds("run_puzzle mining 50 0", {"the whole answer against the definition"}));
}

TEST(Mining, InvalidInputsAreNamed) {
  EXPECT_THAT(fault_in("mining", Input{9, {1, 2, 3, 4, 5}, 9}), HasSubstr("key has 5 words"));
  EXPECT_THAT(fault_in("mining", Input{0, {1, 2, 3, 4}, 9}), HasSubstr("target is 0"));
  EXPECT_THAT(fault_in("mining", Input{first_digest, {1, 2, 3, 4}, 0}),
              HasSubstr("target is 1234567801234567, which is out of reach when rounds is 0"));
}

}  // namespace
}  // namespace puzzler::mining
