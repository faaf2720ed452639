// Each SIMD lane holds its own run of the stripe's rows, and works a few columns behind the lane
// above, whose carries have by then reached memory.
#include "puzzles/edit_distance/myers.hpp"
#include "puzzles/shared/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "puzzles/edit_distance/myers.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace puzzler::edit_distance::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
// Each further lane would cost another load and blend for every vector of matches.
using Words = hn::CappedTag<std::uint64_t, std::min<std::size_t>(4, HWY_LANES(std::uint64_t))>;
using Vector = hn::Vec<Words>;

constexpr std::size_t lanes = hn::MaxLanes(Words());
constexpr std::size_t depth = stripe_words / lanes;
constexpr std::size_t lag = 8;
constexpr std::size_t ramp = (lanes - 1) * lag;

constexpr std::size_t place_of(std::size_t word) { return word % depth * lanes + word / depth; }

struct Work {
  alignas(64) std::array<std::array<std::uint64_t, stripe_words>, 256> matches;
  /// For each of the last few turns: the step that will enter the top lane, and those that left
  /// each.
  alignas(64) std::array<std::array<std::uint64_t, 8>, lag> carries;
  /// With room for the lanes that have not begun, or have ended.
  std::array<std::uint8_t, max_tile_columns + 2 * ramp> text;
  std::array<std::uint8_t, max_tile_columns + 2 * ramp + lag> steps;
};

struct Column {
  std::array<Vector, depth> rises;
  std::array<Vector, depth> falls;
};

/// The top lane does column `turn`. On a ramp, lanes outside the tile change nothing.
template <bool OnRamp>
HWY_INLINE void take_turn(Work& work, Column& column, std::size_t turn, std::size_t columns) {
  const Words words;
  std::uint64_t* const carries = work.carries[turn % lag].data();
  const Vector entering = hn::LoadU(words, carries);
  Vector not_rising = hn::And(entering, hn::Set(words, 1));
  Vector falling = hn::ShiftRight<1>(entering);
  const std::size_t begun = turn / lag + 1;
  const std::size_t ended = turn < columns ? 0 : (turn - columns) / lag + 1;
  const auto inside = hn::AndNot(hn::FirstN(words, std::min(ended, lanes)),
                                 hn::FirstN(words, std::min(begun, lanes)));

  std::array<const std::uint64_t*, lanes> matches{};
  for (std::size_t l = 0; l < lanes; ++l)
    matches[l] = work.matches[work.text[ramp + turn - l * lag]].data();
  for (std::size_t w = 0; w < depth; ++w) {
    Vector equal = hn::Load(words, matches[lanes - 1] + w * lanes);
    for (std::size_t l = lanes - 1; l-- > 0;) {
      equal =
          hn::IfThenElse(hn::FirstN(words, l + 1), hn::Load(words, matches[l] + w * lanes), equal);
    }
    const Vector rises = column.rises[w];
    const Vector falls = column.falls[w];
    const Vector free_down = hn::Or(equal, falls);
    equal = hn::Or(equal, falling);
    const Vector free_across = hn::Or(hn::Xor(hn::Add(hn::And(equal, rises), rises), rises), equal);
    const Vector not_up = hn::AndNot(falls, hn::Or(free_across, rises));
    const Vector down = hn::And(rises, free_across);
    const Vector not_up_above = hn::Or(hn::Add(not_up, not_up), not_rising);
    const Vector down_above = hn::Or(hn::Add(down, down), falling);
    not_rising = hn::ShiftRight<63>(not_up);
    falling = hn::ShiftRight<63>(down);
    column.rises[w] = hn::Or(down_above, hn::AndNot(free_down, not_up_above));
    column.falls[w] = hn::AndNot(not_up_above, free_down);
    if constexpr (OnRamp) {
      column.rises[w] = hn::IfThenElse(inside, column.rises[w], rises);
      column.falls[w] = hn::IfThenElse(inside, column.falls[w], falls);
    }
  }
  hn::StoreU(hn::Or(not_rising, hn::Add(falling, falling)), words, carries + 1);
  carries[0] = work.steps[ramp + turn + lag];
  work.steps[turn] = static_cast<std::uint8_t>(carries[lanes]);
}

void fill_tile(Table tile, Edge& edge, std::uint8_t* steps) {
  const Words words;
  const std::size_t columns = tile.b.size();
  Work work{};
  for (std::size_t row = 0; row < tile.a.size(); ++row) {
    work.matches[tile.a[row]][place_of(row / 64)] |= std::uint64_t{1} << row % 64;
  }
  std::copy(tile.b.begin(), tile.b.end(), &work.text[ramp]);
  std::copy_n(steps, columns, &work.steps[ramp]);
  for (std::size_t turn = 0; turn < lag; ++turn) work.carries[turn][0] = work.steps[ramp + turn];

  std::array<std::uint64_t, stripe_words> rises{};
  std::array<std::uint64_t, stripe_words> falls{};
  for (std::size_t word = 0; word < stripe_words; ++word) {
    rises[place_of(word)] = edge[word].rises;
    falls[place_of(word)] = edge[word].falls;
  }
  Column column;
  for (std::size_t w = 0; w < depth; ++w) {
    column.rises[w] = hn::LoadU(words, &rises[w * lanes]);
    column.falls[w] = hn::LoadU(words, &falls[w * lanes]);
  }

  for (std::size_t turn = 0; turn < columns + ramp;) {
    if (turn == ramp && turn < columns) {
      for (; turn < columns; ++turn) take_turn<false>(work, column, turn, columns);
    } else {
      take_turn<true>(work, column, turn++, columns);
    }
  }

  for (std::size_t w = 0; w < depth; ++w) {
    hn::StoreU(column.rises[w], words, &rises[w * lanes]);
    hn::StoreU(column.falls[w], words, &falls[w * lanes]);
  }
  for (std::size_t word = 0; word < stripe_words; ++word) {
    edge[word] = {rises[place_of(word)], falls[place_of(word)]};
  }
  std::copy_n(&work.steps[ramp], columns, steps);
}

}  // namespace puzzler::edit_distance::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace puzzler::edit_distance {

void fill_tile(Table tile, Edge& edge, std::uint8_t* steps) {
  PUZZLER_WIDEST(fill_tile)(tile, edge, steps);
}

}  // namespace puzzler::edit_distance
#endif
