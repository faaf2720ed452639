#include "puzzles/edit_distance/band.hpp"

#include "puzzles/shared/sizes.hpp"

namespace puzzler::edit_distance {

std::int64_t Band::stripes() const {
  return static_cast<std::int64_t>(ceil_div(table.rows(), tile_rows));
}

std::int64_t Band::waves() const {
  return stripes() + static_cast<std::int64_t>(ceil_div(table.columns(), tile_columns)) - 1;
}

Part Band::stripes_of(std::int64_t wave) const {
  const std::int64_t excess = table.rows() - table.columns();
  const std::int64_t detour = (limit - excess) / 2;
  // A tile's top right corner must not be below the band, nor its bottom left one above it.
  const std::int64_t span = tile_rows + tile_columns;
  const std::int64_t last =
      std::min({((wave + 1) * tile_columns + excess + detour) / span, wave, stripes() - 1});
  const std::int64_t first =
      std::max<std::int64_t>({(wave * tile_columns - tile_rows - detour + span - 1) / span,
                              wave - (waves() - stripes()), 0});
  return {static_cast<std::uint64_t>(first),
          static_cast<std::uint64_t>(std::max<std::int64_t>(last + 1 - first, 0))};
}

std::int64_t corner_cost(const Band& band, std::int64_t descents,
                         std::span<const Slopes> right_edge) {
  const std::int64_t foot = band.stripes() * band.tile_rows;
  std::int64_t cost = foot + band.table.columns() - descents;
  for (std::int64_t row = band.table.rows(); row < foot; row = row / 64 * 64 + 64) {
    const Slopes slopes = right_edge[row % band.tile_rows / 64];
    cost -= std::popcount(slopes.rises >> row % 64) - std::popcount(slopes.falls >> row % 64);
  }
  return cost;
}

std::int64_t widen_until_exact(Table table, std::int64_t first_limit,
                               const std::function<std::int64_t(std::int64_t)>& fill) {
  // No distance exceeds the longer length, and none is below the difference.
  std::int64_t found = table.rows();
  for (std::int64_t limit = table.rows() - table.columns() + first_limit;; limit *= 4) {
    if (found <= 4 * limit) limit = found;
    found = std::min(found, fill(limit));
    if (found <= limit) return found;
  }
}

}  // namespace puzzler::edit_distance
