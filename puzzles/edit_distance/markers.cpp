#include "puzzles/edit_distance/markers.hpp"

#include "puzzles/shared/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "puzzles/edit_distance/markers.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace puzzler::edit_distance::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A bit for each lane. The test reads four bytes as a number in base 3, and wants its low bits 0.
template <class D>
HWY_INLINE std::uint64_t marker_bits(D d, const std::uint8_t* text, int rarity) {
  auto sum = hn::LoadU(d, text);
  for (int i = 1; i < 4; ++i)
    sum = hn::Add(hn::Add(sum, sum), hn::Add(sum, hn::LoadU(d, text + i)));
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(d, hn::Eq(hn::And(sum, hn::Set(d, rarity - 1)), hn::Zero(d)), bits.data());
  return word_at(bits.data());
}

std::size_t list_markers(const std::uint8_t* text, std::int64_t count, int rarity,
                         std::uint16_t* places) {
  const hn::CappedTag<std::uint8_t, 64> many;
  std::size_t found = 0;
  std::int64_t first = 0;
  for (; first + 64 <= count; first += 64) {
    std::uint64_t bits = 0;
    for (std::size_t lane = 0; lane < 64; lane += hn::Lanes(many))
      bits |= marker_bits(many, text + first + lane, rarity) << lane;
    // Writing a few too many costs less than mispredicting how many there are.
    const std::size_t end = found + std::popcount(bits);
    do {
      for (int i = 0; i < 4; ++i, bits &= bits - 1)
        places[found++] = first + std::countr_zero(bits);
    } while (bits != 0);
    found = end;
  }
  for (; first < count; ++first) {
    places[found] = first;
    found += marker_bits(hn::CappedTag<std::uint8_t, 1>(), text + first, rarity) & 1;
  }
  return found;
}

}  // namespace puzzler::edit_distance::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace puzzler::edit_distance {

std::span<const std::uint16_t> find_markers(const std::uint8_t* text, std::int64_t count,
                                            int rarity, MarkerPlaces& places) {
  return {places.data(), PUZZLER_WIDEST(list_markers)(text, count, rarity, places.data())};
}

}  // namespace puzzler::edit_distance
#endif
