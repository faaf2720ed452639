#include "puzzles/edit_distance/anchors.hpp"
#include "puzzles/edit_distance/markers.hpp"
#include "puzzles/edit_distance/seeds.hpp"
#include "puzzles/edit_distance/wavefront.hpp"
#include "tests/support/engines.hpp"

namespace puzzler::edit_distance {
namespace {

using namespace test;
using Bytes = List<std::uint8_t>;

Bytes text(Dice& dice, std::uint32_t length, std::uint32_t letters) {
  Bytes bytes(length);
  for (std::uint8_t& byte : bytes) byte = 256 - dice.between(1, letters);
  return bytes;
}

/// Replaces stretches by new text, or by copies of other stretches, which make false anchors.
Bytes edited(Dice& dice, Bytes bytes, std::uint32_t edits, std::uint32_t longest,
             std::uint32_t letters) {
  const auto stretch = [&] {
    const std::uint32_t first = dice.between(0, bytes.size());
    return std::pair(first,
                     std::min<std::uint32_t>(bytes.size(), first + dice.between(0, longest)));
  };
  for (; edits > 0; --edits) {
    const auto [from, to] = stretch();
    const Bytes added = dice.one_in(2) ? text(dice, to - from, letters)
                                       : Bytes(bytes.begin() + from, bytes.begin() + to);
    const auto [first, end] = stretch();
    bytes.insert(bytes.erase(bytes.begin() + first, bytes.begin() + end), added.begin(),
                 added.end());
  }
  return bytes;
}

/// Copies of one passage, with a few changes.
Bytes repetitive(Dice& dice, std::uint32_t length, std::uint32_t period, std::uint32_t letters) {
  Bytes bytes = text(dice, length, letters);
  for (std::size_t i = period; i < length; ++i) {
    if (!dice.one_in(300)) bytes[i] = bytes[i - period];
  }
  return bytes;
}

TEST(EditDistance, IsRightOnAnyStrings) {
  for_seeds(150, [](Dice& dice) {
    const std::uint32_t letters = dice.pick({1, 2, 4, 256});
    const Bytes a = repetitive(dice, dice.between(0, 1500), dice.pick({1, 7, 60, 9999}), letters);
    const Bytes b = dice.one_in(4)
                        ? text(dice, dice.pick({0, 1, 33, 64, 1100}), letters)
                        : edited(dice, a, dice.between(0, 12), dice.pick({1, 9, 200}), letters);
    EXPECT_TRUE(agree_with_reference(input_of("edit_distance", Input{a, b})));
  });
}

TEST(EditDistance, BandsWidenToFindAFarPath) {
  Dice dice(1);
  const Bytes a = text(dice, 19000, 256);
  Bytes shifted = text(dice, 3000, 256);
  shifted.insert(shifted.end(), a.begin(), a.end() - 3100);
  const Document input = input_of("edit_distance", Input{a, shifted});
  const Document expected = solve("ref", input);
  EXPECT_TRUE(are_right(input, expected, {"opencl"}));
  on_every_target([&] { EXPECT_TRUE(are_right(input, expected, {"tbb"})); });
}

TEST(EditDistance, TheMethodsAgreeOnLongStrings) {
  for_seeds(8, [](Dice& dice) {
    const Bytes a = repetitive(dice, 60000, dice.pick({50, 99999}), 4);
    const Bytes b = edited(dice, a, 300, dice.pick({3, 20}), 4);
    const Document input = input_of("edit_distance", Input{a, b});
    const auto edits =
        static_cast<std::uint32_t>(distance_by_wavefronts({a, b}, 60000).value_or(-1));
    EXPECT_TRUE(are_right(input, output_for(input, Output{edits})));
  });
}

/// Returns how many gaps there are.
std::size_t expect_gaps_add_up(Table table) {
  const std::vector<Table> gaps = cut_at_anchors(table);
  std::int64_t total = 0;
  for (const Table& gap : gaps) total += distance_by_wavefronts(gap, 9999).value_or(-9999);
  EXPECT_EQ(total, distance_by_wavefronts(table, 9999));
  return gaps.size();
}

TEST(EditDistance, CuttingAtAnchorsKeepsTheDistance) {
  int cut = 0;
  for_seeds(3000, [&](Dice& dice) {
    const std::uint32_t letters = dice.pick({2, 4, 256});
    const Bytes a =
        repetitive(dice, dice.between(100, 1500), dice.pick({3, 40, 100, 9999}), letters);
    const Bytes b = edited(dice, a, dice.between(1, 4), dice.pick({1, 5, 40}), letters);
    cut += expect_gaps_add_up({a, b}) > 1 ? 1 : 0;
  });
  EXPECT_GT(cut, 500);
}

TEST(EditDistance, AnchorsFoundInPiecesKeepTheDistance) {
  int cut = 0;
  for_seeds(40, [&](Dice& dice) {
    const Bytes a = repetitive(dice, dice.between(140000, 400000), dice.pick({500, 999999}), 4);
    const Bytes b = edited(dice, a, dice.between(1, 40), dice.pick({5, 40}), 4);
    cut += expect_gaps_add_up({a, b}) > 1 ? 1 : 0;
  });
  EXPECT_GT(cut, 5);
}

TEST(EditDistance, ASeedIsRepeatedAtAnyAlignment) {
  Dice dice(2);
  const Bytes a = text(dice, 4200, 256);
  on_every_target([&] {
    for (const int rarity : {1, 8, 64}) {
      std::array<std::uint64_t, 2> seeds{};
      ASSERT_EQ(pick_seeds(a, rarity, seeds), 2);
      MarkerPlaces places;
      const std::size_t first = find_markers(a.data(), 1000, rarity, places).front();
      EXPECT_EQ(occur_once(a, rarity, seeds), (Bytes{1, 1}));
      // These cross the end of a batch, and reach the end of the text.
      for (std::size_t at = 4020; at + seed_length <= a.size(); ++at) {
        Bytes b = a;
        std::copy_n(&a[first], seed_length, &b[at]);
        EXPECT_EQ(occur_once(b, rarity, seeds), (Bytes{0, 1})) << at;
      }
    }
  });
}

}  // namespace
}  // namespace puzzler::edit_distance
