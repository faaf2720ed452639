// What the registry suite's small sizes do not reach.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "puzzles/random_projection/chains.hpp"
#include "puzzles/random_projection/windows.hpp"
#include "puzzles/shared/radix_sort.hpp"
#include "tests/support/engines.hpp"

namespace puzzler::random_projection {
namespace {

List<std::uint64_t> totals(const std::string& variant, std::uint32_t n, std::uint32_t seed) {
  const Document output = test::solve(variant, test::input_of("random_projection", Input{n, seed}));
  return std::any_cast<const Output&>(output.body).totals;
}

/// The totals given come from a separate transcription of the definition.
void expect_rows(const std::string& variant, std::uint32_t n,
                 const std::map<std::size_t, std::uint64_t>& rows) {
  const List<std::uint64_t> got = totals(variant, n, 77);
  for (const auto& [row, total] : rows) EXPECT_EQ(got.at(row), total) << "row " << row;
}

TEST(RandomProjection, OpenClIsRightWherePositionsPass32Bits) {
  expect_rows("opencl", 70001, {{0, 71119358}, {65537, 71186961}, {70000, 71107287}});
}

TEST(RandomProjection, OpenClRefusesMorePointsThanItCanNumber) {
  EXPECT_THAT(test::refusal(ErrorKind::device_memory, [] { totals("opencl", (1 << 29) + 1, 1); }),
              test::HasSubstr("takes n up to 536870912"));
}

TEST(RandomProjection, TbbIsRightAcrossBlocksOfRows) {
  expect_rows("tbb", 140001, {{0, 142321189}, {65537, 142663049}, {140000, 142571509}});
}

RC_GTEST_PROP(RandomProjection, TheFastEnginesAgree, (std::uint32_t seed)) {
  // Even sizes crowd the rows onto few points, and change the chains.
  const auto n = *rc::gen::inRange(1U, 300U) << *rc::gen::inRange(0, 4);
  const bool same = totals("tbb", n, seed) == totals("opencl", n, seed);
  RC_ASSERT(same);
}

RC_GTEST_PROP(RandomProjection, ChainsCoverTheirBlockAtAnySize, ()) {
  const auto n = *rc::gen::resize(100, rc::gen::inRange(1U, 1U << 12)) << *rc::gen::inRange(0, 20);
  const std::uint32_t rows = std::min(n, max_block_rows);
  const Chains chains = choose_chains(n, rows);
  RC_ASSERT(std::uint64_t{chains.count} * chains.length >= rows);
  RC_ASSERT(chains.slots() <= 1U << slot_bits);
  const std::uint32_t between_links = column_step * n * (chains.row(0, 1) - chains.row(0, 0));
  RC_ASSERT(chains.length == 1U || between_links == chains.step);
}

TEST(RandomProjection, WindowsTooCrowdedForSixteenBitsAreRefused) {
  EXPECT_EQ(window_starts(List<std::uint32_t>(257, 1)).size(), 257);
  EXPECT_THAT(test::refusal(ErrorKind::input, [] { window_starts(List<std::uint32_t>(258, 1)); }),
              test::HasSubstr("use random_projection.ref"));
}

RC_GTEST_PROP(RadixSort, Sorts, (std::vector<std::uint32_t> values)) {
  List<std::uint32_t> sorted(values.begin(), values.end());
  sort_scattered(sorted);
  std::sort(values.begin(), values.end());
  RC_ASSERT(std::equal(sorted.begin(), sorted.end(), values.begin(), values.end()));
}

}  // namespace
}  // namespace puzzler::random_projection
