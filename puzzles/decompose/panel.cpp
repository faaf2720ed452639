// The loops here are left to the compiler, which vectorises them for each target.
#include "puzzles/decompose/panel.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "puzzles/shared/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "puzzles/decompose/panel.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace puzzler::decompose::HWY_NAMESPACE {

void fill_column(Matrix& matrix, std::size_t c, std::uint32_t seed) {
  std::uint8_t* const column = matrix.column(c);
  const auto n = static_cast<std::uint32_t>(matrix.n);
  const auto first = static_cast<std::uint32_t>(c * n);
  for (std::size_t r = 0; r < n; ++r)
    column[r] = entry(seed, first + static_cast<std::uint32_t>(r));
  std::fill(column + n, column + matrix.pitch, 0);
}

HWY_NOINLINE void add_to(std::uint8_t* HWY_RESTRICT sum, const std::uint8_t* HWY_RESTRICT more,
                         std::size_t blocks) {
  for (std::size_t i = 0; i < blocks * row_block; ++i) {
    const std::uint8_t both = sum[i] + more[i];
    sum[i] = std::min<std::uint8_t>(both, both - 7);
  }
}

/// Adds up a finished column, whose entries are all above row `end`, and clears those.
std::uint64_t take_checksum(Matrix& matrix, std::size_t c, std::size_t end) {
  std::uint8_t* const column = matrix.column(c);
  std::uint64_t checksum = 0;
  for (std::size_t first = 0; first < end; first += 4096) {
    const auto count = static_cast<std::uint32_t>(std::min<std::size_t>(4096, end - first));
    std::uint32_t sum = 0;
    std::uint32_t moment = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      sum += column[first + i];
      moment += column[first + i] * i;
    }
    checksum += sum * (c * matrix.n + first) + moment;
  }
  std::fill_n(column, end, 0);
  return checksum;
}

Panel eliminate_panel(Matrix& matrix, std::size_t first_column, std::size_t first_row) {
  const std::size_t end_column = std::min(matrix.n, first_column + panel_width);
  const std::size_t top = first_row / row_block * row_block;
  const std::size_t height = matrix.pitch - top;
  List<std::uint8_t> multiples(7 * height);  // Of the pivot's column, below the pivot.
  Panel panel{first_row, {}, 0};

  for (std::size_t c = first_column; c < end_column; ++c) {
    std::uint8_t* const column = matrix.column(c);
    const std::size_t k = first_row + panel.pivots.size();
    const std::size_t found = std::find_if(column + k, column + matrix.n, std::identity()) - column;
    panel.checksum += take_checksum(matrix, c, k);
    if (found == matrix.n) continue;
    panel.pivots.push_back({c, found});
    panel.checksum += c * matrix.n + k;

    for (std::size_t j = first_column; j < end_column; ++j)
      std::swap(matrix.column(j)[k], matrix.column(j)[found]);
    const std::uint8_t scale = inverse(std::exchange(column[k], 0));
    std::copy_n(column + top, height, &multiples[height]);
    for (std::size_t times = 2; times < 7; ++times) {
      std::copy_n(&multiples[(times - 1) * height], height, &multiples[times * height]);
      add_to(&multiples[times * height], column + top, height / row_block);
    }
    std::fill_n(column + top, height, 0);
    column[k] = 1;
    for (std::size_t j = first_column; j < end_column; ++j) {
      std::uint8_t& in_pivot_row = matrix.column(j)[k];
      in_pivot_row = in_pivot_row * scale % 7;
      if (in_pivot_row != 0)
        add_to(matrix.column(j) + top, &multiples[(7 - in_pivot_row) * height], height / row_block);
    }
  }
  return panel;
}

}  // namespace puzzler::decompose::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace puzzler::decompose {

void fill_column(Matrix& matrix, std::size_t c, std::uint32_t seed) {
  PUZZLER_WIDEST(fill_column)(matrix, c, seed);
}

Panel eliminate_panel(Matrix& matrix, std::size_t first_column, std::size_t first_row) {
  return PUZZLER_WIDEST(eliminate_panel)(matrix, first_column, first_row);
}

}  // namespace puzzler::decompose
#endif
