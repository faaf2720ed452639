// For strings that are far apart: the table is filled in tiles by Myers' bit-parallel method, which
// holds only the differences between neighbouring cells. A path of cost at most `limit` keeps to a
// band of diagonals, so tiles outside it are skipped, and their cells taken to rise by 1 at every
// step. The result is then the cost of some path, and is the distance if it is within the limit.
#pragma once

#include <functional>

#include "puzzler/range.hpp"
#include "puzzles/edit_distance/table.hpp"

namespace puzzler::edit_distance {

/// Of an upright table. A *stripe* is a row of tiles. The tiles of a *wave*, whose stripe and
/// column add up to its number, are independent.
struct Band {
  Table table;
  std::int64_t limit;
  std::int64_t tile_rows;
  std::int64_t tile_columns;

  [[nodiscard]] std::int64_t stripes() const;
  [[nodiscard]] std::int64_t waves() const;
  [[nodiscard]] Part stripes_of(std::int64_t wave) const;
};

/// Whether each of 64 cells in a column is one more, or one less, than the cell above it.
struct Slopes {
  std::uint64_t rises;
  std::uint64_t falls;
};

/// The table's last cell. The last stripe runs on past it: `descents` is by how much the steps
/// along its foot fall short of +1 each, and `right_edge` is its last column.
std::int64_t corner_cost(const Band& band, std::int64_t descents,
                         std::span<const Slopes> right_edge);

/// The distance, where `fill(limit)` gives the cost found in a band.
std::int64_t widen_until_exact(Table table, std::int64_t first_limit,
                               const std::function<std::int64_t(std::int64_t)>& fill);

}  // namespace puzzler::edit_distance
