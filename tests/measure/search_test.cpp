// The tuner's search, on made-up times.
#include "measure/tune/search.hpp"

#include <cmath>
#include <random>

#include "tests/support/fixtures.hpp"

namespace puzzler::tune {
namespace {

/// A bowl about a random centre, in which the first two parameters interact, as a tile's sides do.
/// It is rough, and the variants of one corner fail.
Times landscape(const Shape& shape, std::uint32_t seed) {
  std::mt19937 random(seed);
  const std::vector<std::size_t> centre = digits_of(shape, random() % variants_in(shape));
  Times times;
  for (Variant variant = 0; variant < variants_in(shape); ++variant) {
    const std::vector<std::size_t> digits = digits_of(shape, variant);
    const auto off = [&](std::size_t d) { return static_cast<double>(digits[d]) - centre[d]; };
    double seconds = 1 + 0.1 * std::pow(off(0) + off(1), 2) + random() % 100 / 2000.0;
    for (std::size_t d = 0; d < shape.size(); ++d) seconds *= 1 + 0.15 * std::abs(off(d));
    times[variant] = digits[0] + digits[2] > 4 ? INFINITY : seconds;
  }
  return times;
}

double least_of(const Times& times) {
  return std::ranges::min_element(times, {}, &Times::value_type::second)->second;
}

TEST(TuneSearch, GetsNearTheBestOfAThousandInAHundredTries) {
  const Shape shape{4, 4, 4, 4, 4};
  for (std::uint32_t seed = 1; seed <= 10; ++seed) {
    const Times all = landscape(shape, seed);
    Times known;
    while (known.size() < 100) {
      for (const Variant variant : next_variants(shape, known, seed % 2 == 0 ? 2 : 16, seed)) {
        if (known.size() < 100) known[variant] = all.at(variant);
      }
    }
    EXPECT_GE(least_of(all) / least_of(known), 0.95) << "seed " << seed;
  }
}

TEST(TuneSearch, GivenTimeTriesEachVariantOnce) {
  for (const Shape& shape : {Shape{1, 1, 1}, Shape{3, 1, 4}, Shape{5, 6, 7}}) {
    const Times all = landscape(shape, 1);
    Times known;
    for (std::vector<Variant> batch; !(batch = next_variants(shape, known, 4, 1)).empty();) {
      for (const Variant variant : batch)
        ASSERT_TRUE(known.emplace(variant, all.at(variant)).second);
    }
    EXPECT_EQ(known, all);
  }
}

}  // namespace
}  // namespace puzzler::tune
