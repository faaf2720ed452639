#include "puzzles/ising_spin/column.hpp"

#include <algorithm>

#include "puzzles/shared/congruential.hpp"
#include "puzzles/shared/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "puzzles/ising_spin/column.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace puzzler::ising_spin::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

std::uint64_t update(const Rules& rules, std::uint32_t draw, const std::uint8_t* left,
                     const std::uint8_t* column, const std::uint8_t* right, std::uint8_t* next) {
  const std::uint64_t n = rules.n;
  const std::uint32_t delta = Leap()(draw) - draw;
  std::uint64_t ups = 0;
  const auto update_exactly = [&](std::uint64_t first, std::uint64_t end) {
    for (std::uint64_t y = first; y < end; ++y) {
      const std::uint32_t own =
          draw + (std::uint32_t{rules.g_high[y]} << 16 | rules.g_low[y]) * delta;
      const int entry = left[y] + right[y] + (column - 1)[y] + column[y + 1] + 8 * column[y];
      ups += next[y] = column[y] ^ (own < rules.thresholds[entry] ? 1 : 0);
    }
  };
#if HWY_TARGET == HWY_SCALAR
  update_exactly(0, n);  // It has no shuffles.
#else
  const hn::CappedTag<std::uint16_t, 32> halves;
  const hn::RebindToSigned<decltype(halves)> signs;
  const hn::Rebind<std::uint8_t, decltype(halves)> cells;
  const hn::Repartition<std::uint8_t, decltype(halves)> bytes;
  const std::uint64_t lanes = hn::Lanes(halves);
  if (n < lanes) return update_exactly(0, n), ups;

  const auto set = [&](std::uint32_t value)
                       HWY_ATTR { return hn::Set(halves, static_cast<std::uint16_t>(value)); };
  const auto top_bytes = hn::LoadDup128(bytes, rules.top_bytes.data());
  const auto second_bytes = hn::LoadDup128(bytes, rules.second_bytes.data());
  const std::uint16_t* const g_high = rules.g_high.data();
  const std::uint16_t* const g_low = rules.g_low.data();
  auto counts = hn::Zero(halves);
  for (std::uint64_t done = 0; done < n; done += lanes) {
    // The last vector overlaps the one before.
    const std::uint64_t y = std::min(done, n - lanes);
    const auto spin = hn::PromoteTo(halves, hn::LoadU(cells, column + y));
    const auto around =
        hn::Add(hn::Add(hn::LoadU(cells, left + y), hn::LoadU(cells, right + y)),
                hn::Add(hn::LoadU(cells, column + y - 1), hn::LoadU(cells, column + y + 1)));
    const auto entry = hn::Add(hn::PromoteTo(halves, around), hn::ShiftLeft<3>(spin));
    const auto threshold = hn::BitCast(
        signs,
        hn::OddEven(hn::TableLookupBytes(top_bytes, hn::BitCast(bytes, hn::ShiftLeft<8>(entry))),
                    hn::TableLookupBytes(second_bytes, hn::BitCast(bytes, entry))));

    const auto low = hn::LoadU(halves, g_low + y);
    const auto carries = hn::Gt(hn::Mul(low, set(delta)), set(~draw));
    const auto crossed =
        hn::Add(hn::Mul(low, set(delta >> 16)), hn::Mul(hn::LoadU(halves, g_high + y), set(delta)));
    const auto top = hn::BitCast(signs, hn::Sub(hn::Add(hn::Add(crossed, set(draw >> 16 ^ 0x8000)),
                                                        hn::MulHigh(low, set(delta))),
                                                hn::VecFromMask(halves, carries)));
    if (HWY_UNLIKELY(!hn::AllFalse(signs, hn::Eq(top, threshold)))) {
      update_exactly(done, y + lanes);
      continue;
    }
    const auto after =
        hn::Xor(spin, hn::IfThenElseZero(hn::RebindMask(halves, hn::Lt(top, threshold)), set(1)));
    hn::StoreU(hn::DemoteTo(cells, hn::BitCast(signs, after)), cells, next + y);
    counts = hn::Add(counts, HWY_LIKELY(y == done)
                                 ? after
                                 : hn::IfThenZeroElse(hn::FirstN(halves, done - y), after));
  }
  // A lane's count fits while n is below 2^19; a lattice that large would take 550 GB.
  const hn::Repartition<std::uint32_t, decltype(halves)> words;
  const auto pairs = hn::BitCast(words, counts);
  ups += hn::GetLane(hn::SumOfLanes(
      words, hn::Add(hn::ShiftRight<16>(pairs), hn::And(pairs, hn::Set(words, 0xffff)))));
#endif
  return ups;
}

}  // namespace puzzler::ising_spin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace puzzler::ising_spin {

Rules::Rules(const Input& input)
    : n(input.n), thresholds(exact_thresholds(input)), g_high(n), g_low(n) {
  for (std::size_t e = 0; e < thresholds.size(); ++e) {
    top_bytes[e] = thresholds[e] >> 24 ^ 0x80;
    second_bytes[e] = thresholds[e] >> 16;
  }
  for (std::uint32_t k = 0, g = 0; k < n; ++k, g = Leap().times * g + 1) {
    g_high[k] = g >> 16;
    g_low[k] = g;
  }
}

std::uint64_t update_column(const Rules& rules, std::uint32_t draw, const std::uint8_t* left,
                            const std::uint8_t* column, const std::uint8_t* right,
                            std::uint8_t* next) {
  return PUZZLER_WIDEST(update)(rules, draw, left, column, right, next);
}

}  // namespace puzzler::ising_spin
#endif
