// Which cases `puzzler check` tries, against a made-up clock.
#include "run/case_plan.hpp"

#include "tests/support/fixtures.hpp"

namespace puzzler::test {
namespace {

struct Played {
  std::vector<std::uint32_t> sizes;
  double seconds = 0;
  std::uint32_t skipped = 0;
};

Played play(const Trials& trials, const std::function<double(double n)>& cost) {
  CasePlan plan(trials);
  Played played;
  for (std::optional<Case> next = plan.next(0); next; next = plan.next(cost(next->scale))) {
    played.sizes.push_back(next->scale);
    played.seconds += cost(next->scale);
  }
  played.skipped = plan.skipped();
  return played;
}

TEST(CasePlan, SizesAreAwkward) {
  EXPECT_THAT(awkward_sizes(19, 130),
              testing::ElementsAre(19, 20, 29, 31, 32, 33, 53, 63, 64, 65, 97, 127, 128, 129, 130));
  EXPECT_THAT(awkward_sizes(9, 8), testing::IsEmpty());
}

TEST(CasePlan, TriesEveryCaseIfThereIsNoLimit) {
  const Played played = play({{4, 5, 40}, 1, 2}, [](double n) { return 1e6 * n; });
  EXPECT_THAT(played.sizes, testing::ElementsAre(4, 4, 5, 5, 40, 40));
  EXPECT_EQ(played.skipped, 0);
}

TEST(CasePlan, KeepsToItsTimeAndGoesHighInIt) {
  for (const double power : {1, 2, 3, 4}) {
    for (const double one_second_size : {200, 1500, 70000}) {
      const auto cost = [&](double n) { return 1e-4 + std::pow(n / one_second_size, power); };
      const Played played = play({awkward_sizes(1, max_scale), 1, 3, 20, 6}, cost);
      SCOPED_TRACE(fmt::format("power {}, {}", power, one_second_size));
      EXPECT_LE(played.seconds, 20);
      EXPECT_GE(cost(played.sizes.back()), 2);
      EXPECT_THAT(played.sizes, testing::Contains(257));
      EXPECT_TRUE(std::ranges::is_sorted(played.sizes));
    }
  }
}

TEST(CasePlan, ASlowCompilerDoesNotKeepItFrom257) {
  const auto cost = [](double n) { return n == 1 ? 100 : 1.5; };
  EXPECT_EQ(play({awkward_sizes(1, max_scale), 1, 3, 7, 2}, cost).sizes.back(), 257);
}

TEST(CasePlan, SlowSmallCasesDoNotKeepItFromLargeOnes) {
  const Played played =
      play({awkward_sizes(1, 4097), 1, 3, 14, 4}, [](double /*n*/) { return 0.5; });
  EXPECT_EQ(played.sizes.back(), 4097);
  EXPECT_EQ(played.sizes.size() + played.skipped, 3 * awkward_sizes(1, 4097).size());
  EXPECT_GT(played.skipped, 0);
}

}  // namespace
}  // namespace puzzler::test
