#include <cmath>

#include "model/acceptance.hpp"
#include "puzzles/rank/inlinks.hpp"
#include "runtime/device/runtime.hpp"
#include "runtime/device/selection.hpp"
#include "tests/support/engines.hpp"

namespace puzzler::rank {
namespace {

using namespace test;

/// A high `skew` sends most edges to the first few vertices.
Input graph(Dice& dice, std::uint32_t n, double skew, float epsilon) {
  Input input{{}, epsilon};
  for (std::uint32_t i = 0; i < n; ++i) {
    for (std::uint32_t edges = dice.between(i == 0 ? 3 : 0, dice.one_in(500) ? 900 : 8); edges > 0;
         --edges) {
      input.links.items.push_back(static_cast<std::uint32_t>(n * std::pow(dice.real(0, 1), skew)));
    }
    input.links.end_list();
  }
  return input;
}

/// The scores; or none, if the input is refused.
List<float> outcome(const std::string& variant, const Document& input) {
  try {
    return std::any_cast<Output>(solve(variant, input).body).scores;
  } catch (const Error& error) {
    EXPECT_THAT(error.what(), HasSubstr("round in a cycle"));
    return {};
  }
}

TEST(Rank, SmallGraphsSettleOrCycleExactlyAsDefined) {
  int refused = 0;
  for (std::uint32_t seed = 1; seed <= 100; ++seed) {
    const Document input = generate_input(find_puzzle("rank"), 2 + seed % 9, seed);
    const List<float> expected = outcome("ref", input);
    refused += expected.empty() ? 1 : 0;
    EXPECT_EQ(outcome("opencl", input), expected) << seed;
    on_every_target([&] { EXPECT_EQ(outcome("tbb", input), expected) << seed; });
  }
  EXPECT_GT(refused, 3);
}

TEST(Rank, IsRightWithVeryUnevenDegrees) {
  for_seeds(24, [](Dice& dice) {
    const std::uint32_t n = dice.pick({dice.between(1, 300), dice.between(4097, 30000)});
    const Input input = graph(dice, n, dice.pick({1.0, 3.0, 8.0}), dice.pick({2.0F, 1e-2F, 1e-6F}));
    EXPECT_TRUE(agree_with_reference(input_of("rank", input)));
  });
}

// Added in order, the hub's 300,000 equal shares lose far more than a last bit.
TEST(Rank, AHubAddsItsSharesInOrder) {
  constexpr std::uint32_t n = 300001;
  Input star{{}, 1e-3F};
  for (std::uint32_t i = 1; i < n; ++i) star.links.items.push_back(i);
  star.links.end_list();
  for (std::uint32_t i = 1; i < n; ++i) {
    star.links.items.insert(star.links.items.end(), {0, i});
    star.links.end_list();
  }
  const Document input = input_of("rank", star);
  const float hub = outcome("ref", input).at(0);
  for (const char* variant : {"tbb", "opencl"}) EXPECT_FLOAT_EQ(outcome(variant, input).at(0), hub);
}

// The sums are too large to hold every whole number, so many additions are ties.
TEST(Rank, AHubOnADeviceRoundsEachAdditionAsDefined) {
  Device device = ocl::open_device(ocl::select_hardware(settings()).front(),
                                   ocl::find_kernel_source("rank.cl", settings()));
  for_seeds(6, [&](Dice& dice) {
    const Lists links = graph(dice, dice.between(3000, 30000), 8, 1).links;
    List<float> shares(links.size());
    List<float> expected(links.size(), 0);
    for (std::size_t source = 0; source < links.size(); ++source) {
      shares[source] = static_cast<float>(dice.between(0, 1 << 14));
      for (const std::uint32_t target : links[source]) expected[target] += shares[source];
    }
    const auto sums = device.allocate<float>("sums", links.size());
    Inlinks(device, links).sum_shares(device.upload("shares", shares), sums);
    EXPECT_TRUE(sums.download() == expected);
  });
}

TEST(Rank, PatienceEndsAtTheLimit) {
  Patience patience(1e-9F);
  float score = 0;
  EXPECT_THAT(refusal(ErrorKind::input,
                      [&] {
                        for (;; ++score) patience.note_step(1, [&] { return List<float>{score}; });
                      }),
              HasSubstr("epsilon is 1e-09, which is too small: after 1048576 steps"));
}

TEST(Rank, TheStrictRuleRejectsAUniformVector) {
  auto loose = std::any_cast<Input>(generate_input(find_puzzle("rank"), 5000, 1).body);
  loose.epsilon = 1e-4F;
  const Document input = input_of("rank", loose);
  const Document expected = solve("ref", input);
  const Document uniform = output_for(input, Output{List<float>(5000, 1.0F / 5000)});
  EXPECT_TRUE(check_output(input, expected, uniform, false).passed());
  EXPECT_THAT(check_output(input, expected, uniform, true).report(), HasSubstr("strict rule"));
  loose.epsilon /= 2;  // One step more.
  EXPECT_TRUE(check_output(input, expected, solve("ref", input_of("rank", loose)), true).passed());
}

TEST(Rank, InvalidInputsAreNamed) {
  EXPECT_THAT(fault_in("rank", Input{{}, 1}), HasSubstr("links has 0 lists"));
  EXPECT_THAT(fault_in("rank", Input{{{0, 1}, {1}}, 1}), HasSubstr("links[0] has the target 1"));
  for (const float epsilon : {0.0F, -1.0F, NAN, INFINITY}) {
    EXPECT_THAT(fault_in("rank", Input{{{0, 0}, {}}, epsilon}),
                HasSubstr(fmt::format("epsilon is {}", epsilon)));
  }
}

}  // namespace
}  // namespace puzzler::rank
