// Applies an eliminated panel to the columns after it, which is nearly all the CPU engine's work.
#pragma once

#include "puzzles/decompose/panel.hpp"

namespace puzzler::decompose {

/// Columns are updated this many at a time, and the matrix is padded to a multiple of it.
inline constexpr std::size_t column_group = 4;

/// The panel's E, from the block of its first row down, in the order in which it is read: by block
/// of rows; then by pair of pivots; then the even rows and the odd ones; then the two pivots'
/// entries.
List<std::uint16_t> pack_panel(Matrix& matrix, const Panel& panel);

/// `first` and `end` are multiples of column_group.
void update_columns(Matrix& matrix, const Panel& panel, const List<std::uint16_t>& packed,
                    std::size_t first, std::size_t end);

}  // namespace puzzler::decompose
