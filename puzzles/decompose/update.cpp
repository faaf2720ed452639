// Products are summed in pairs, by 8-bit dot products, into 16-bit lanes that are reduced once a
// panel.
#include "puzzles/decompose/update.hpp"

#include <algorithm>
#include <utility>

#include "puzzles/shared/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "puzzles/decompose/update.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace puzzler::decompose::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Pairs = hn::CappedTag<std::uint16_t, row_block / 2>;
using Vector = hn::Vec<Pairs>;

constexpr std::size_t pairs = panel_width / 2;
constexpr std::size_t half_block = row_block / 2;
/// So many rows of the packed panel stay in the second-level cache while the columns go by.
constexpr std::size_t rows_at_once = 2048;

/// What a column held in the pivots' rows, a pair to each half of a word.
using Factors = std::array<std::uint32_t, pairs>;

HWY_INLINE Vector low_bytes(Vector v) { return hn::And(v, hn::Set(Pairs(), 0xff)); }

// Highway 1.0 has no name for this instruction.
HWY_INLINE Vector dot_pairs(Vector a, Vector b) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return {_mm512_maddubs_epi16(a.raw, b.raw)};
#elif HWY_ARCH_X86 && HWY_TARGET == HWY_AVX2
  return {_mm256_maddubs_epi16(a.raw, b.raw)};
#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
  return {_mm_maddubs_epi16(a.raw, b.raw)};
#else
  return hn::Add(hn::Mul(low_bytes(a), low_bytes(b)),
                 hn::Mul(hn::ShiftRight<8>(a), hn::ShiftRight<8>(b)));
#endif
}

HWY_INLINE Vector broadcast(std::uint32_t pair_twice) {
#if HWY_TARGET == HWY_SCALAR
  return hn::Set(Pairs(), static_cast<std::uint16_t>(pair_twice));
#else
  return hn::BitCast(Pairs(), hn::Set(hn::Repartition<std::uint32_t, Pairs>(), pair_twice));
#endif
}

/// Exact below 13,000.
HWY_INLINE Vector modulo_7(Vector v) {
  return hn::Sub(v, hn::Mul(hn::MulHigh(v, hn::Set(Pairs(), 9363)), hn::Set(Pairs(), 7)));
}

HWY_INLINE void update_block(std::uint8_t* entries, std::size_t pitch, const std::uint16_t* packed,
                             const Factors* factors, std::size_t used_pairs) {
  const Pairs tag;
  for (std::size_t i = 0; i < half_block; i += hn::Lanes(tag)) {
    const auto place = [&](std::size_t c) {
      return reinterpret_cast<std::uint16_t*>(entries + c * pitch) + i;
    };
    std::array<Vector, column_group> even;
    std::array<Vector, column_group> odd;
    for (std::size_t c = 0; c < column_group; ++c) {
      even[c] = low_bytes(hn::Load(tag, place(c)));
      odd[c] = hn::ShiftRight<8>(hn::Load(tag, place(c)));
    }
    for (std::size_t pair = 0; pair < used_pairs; ++pair) {
      const Vector for_even = hn::Load(tag, packed + pair * row_block + i);
      const Vector for_odd = hn::Load(tag, packed + pair * row_block + half_block + i);
      for (std::size_t c = 0; c < column_group; ++c) {
        const Vector factor = broadcast(factors[c][pair]);
        even[c] = hn::Add(even[c], dot_pairs(for_even, factor));
        odd[c] = hn::Add(odd[c], dot_pairs(for_odd, factor));
      }
    }
    for (std::size_t c = 0; c < column_group; ++c) {
      hn::Store(hn::Or(modulo_7(even[c]), hn::ShiftLeft<8>(modulo_7(odd[c]))), tag, place(c));
    }
  }
}

HWY_INLINE Factors take_pivot_rows(std::uint8_t* column, const Panel& panel) {
  std::array<std::uint8_t, panel_width> held{};
  std::uint8_t* row = column + panel.first_row;
  std::uint8_t* next = held.data();
  for (const Pivot pivot : panel.pivots) {
    *next++ = std::exchange(column[pivot.exchanged_with], *row);
    *row++ = 0;
  }
  Factors factors;
  for (std::size_t pair = 0; pair < pairs; ++pair)
    factors[pair] = (held[2 * pair] | held[2 * pair + 1] << 8) * 0x10001U;
  return factors;
}

void update_columns(Matrix& matrix, const Panel& panel, const List<std::uint16_t>& packed,
                    std::size_t first, std::size_t end) {
  List<Factors> factors(end - first);
  for (std::size_t c = first; c < end; ++c)
    factors[c - first] = take_pivot_rows(matrix.column(c), panel);

  const std::size_t top = panel.first_row / row_block * row_block;
  const std::size_t used_pairs = (panel.pivots.size() + 1) / 2;
  const std::size_t pitch = matrix.pitch;
  for (std::size_t start = top; start < pitch; start += rows_at_once) {
    for (std::size_t c = first; c < end; c += column_group) {
      std::uint8_t* const columns = matrix.column(c);
      for (std::size_t r = start; r < std::min(pitch, start + rows_at_once); r += row_block) {
        update_block(columns + r, pitch, &packed[(r - top) * pairs], &factors[c - first],
                     used_pairs);
      }
    }
  }
}

List<std::uint16_t> pack_panel(Matrix& matrix, const Panel& panel) {
  const Pairs tag;
  const std::size_t top = panel.first_row / row_block * row_block;
  List<std::uint16_t> packed((matrix.pitch - top) * pairs);
  for (std::size_t j = 0; j < panel.pivots.size(); j += 2) {
    // The partner of an odd one out is multiplied by zero.
    const auto column = [&](std::size_t pivot) {
      return reinterpret_cast<const std::uint16_t*>(
          matrix.column(panel.pivots[std::min(pivot, panel.pivots.size() - 1)].column) + top);
    };
    for (std::size_t i = 0; i < (matrix.pitch - top) / 2; i += hn::Lanes(tag)) {
      const Vector one = hn::Load(tag, column(j) + i);
      const Vector two = hn::Load(tag, column(j + 1) + i);
      std::uint16_t* const to =
          &packed[(i / half_block * pairs + j / 2) * row_block + i % half_block];
      hn::Store(hn::Or(low_bytes(one), hn::ShiftLeft<8>(two)), tag, to);
      hn::Store(hn::Or(hn::ShiftRight<8>(one), hn::Sub(two, low_bytes(two))), tag, to + half_block);
    }
  }
  return packed;
}

}  // namespace puzzler::decompose::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace puzzler::decompose {

static_assert(std::endian::native == std::endian::little);

List<std::uint16_t> pack_panel(Matrix& matrix, const Panel& panel) {
  return PUZZLER_WIDEST(pack_panel)(matrix, panel);
}

void update_columns(Matrix& matrix, const Panel& panel, const List<std::uint16_t>& packed,
                    std::size_t first, std::size_t end) {
  PUZZLER_WIDEST(update_columns)(matrix, panel, packed, first, end);
}

}  // namespace puzzler::decompose
#endif
