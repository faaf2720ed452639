// The CPU engine's elimination within a panel of columns.
//
// Each column, once it has its pivot, is reused to record what the row operations do to a 1 in the
// pivot's row. So the panel ends as a matrix E such that any later column, after the same
// exchanges, becomes itself with its pivot rows cleared, plus E times what those rows held.
#pragma once

#include <array>
#include <vector>

#include "puzzles/decompose/puzzle.hpp"

namespace puzzler::decompose {

inline constexpr std::size_t panel_width = 64;
/// Columns are padded with zeroes to a multiple of this many rows.
inline constexpr std::size_t row_block = 64;

/// Held column by column.
struct Matrix {
  std::size_t n;
  std::size_t pitch;
  List<std::uint8_t> entries;

  std::uint8_t* column(std::size_t c) { return &entries[c * pitch]; }
};

struct Pivot {
  std::size_t column;
  std::size_t exchanged_with;
};

struct Panel {
  std::size_t first_row;  ///< The number of pivots before it.
  std::vector<Pivot> pivots;
  /// What the panel's columns add to the checksum.
  std::uint64_t checksum;
};

void fill_column(Matrix& matrix, std::size_t c, std::uint32_t seed);

/// Eliminates the columns from `first_column`. E is left in the pivots' columns.
Panel eliminate_panel(Matrix& matrix, std::size_t first_column, std::size_t first_row);

}  // namespace puzzler::decompose
