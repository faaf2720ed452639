// The CPU engine tries three exact methods, cheapest first: cutting at anchors, in linear time
// (anchors.hpp); wavefronts, in the square of the distance (wavefront.hpp); and a bit-parallel
// band, in the length times the distance over 256 (band.hpp).
#include <tbb/task_arena.h>

#include <atomic>
#include <cmath>

#include "puzzler/engine.hpp"
#include "puzzles/edit_distance/anchors.hpp"
#include "puzzles/edit_distance/myers.hpp"
#include "puzzles/edit_distance/wavefront.hpp"
#include "puzzles/shared/parallel.hpp"

namespace puzzler::edit_distance {
namespace {

std::int64_t fill_band(Table table, std::int64_t limit) {
  const Band band{table, limit, stripe_rows, max_tile_columns};
  Edge rising;
  rising.fill({UINT64_MAX, 0});
  List<Edge> edges(band.stripes(), rising);
  List<std::uint8_t> steps(table.columns(), 0);
  const auto piece = [](Text text, std::size_t first, std::size_t most) {
    return text.subspan(first, std::min(most, text.size() - first));
  };

  for (std::int64_t wave = 0; wave < band.waves(); ++wave) {
    const Part stripes = band.stripes_of(wave);
    for_each_index(stripes.count, [&](std::size_t i) {
      const std::size_t stripe = stripes.first + i;
      const std::size_t column = (wave - stripe) * max_tile_columns;
      fill_tile({piece(table.a, stripe * stripe_rows, stripe_rows),
                 piece(table.b, column, max_tile_columns)},
                edges[stripe], &steps[column]);
    });
  }
  std::int64_t descents = 0;
  for (const std::uint8_t step : steps) descents += (step + 1) / 2;
  return corner_cost(band, descents, edges.back());
}

Table trimmed(Table table) {
  const std::int64_t shorter = std::min(table.rows(), table.columns());
  const std::int64_t prefix = match_length<false>(table.a.data(), table.b.data(), shorter);
  const std::int64_t both =
      prefix + match_length<true>(table.a.data() + table.rows(), table.b.data() + table.columns(),
                                  shorter - prefix);
  return {table.a.subspan(prefix, table.rows() - both),
          table.b.subspan(prefix, table.columns() - both)};
}

std::int64_t distance(Table table) {
  if (table.columns() == 0) return table.rows();
  // Up to here a wavefront, on two threads, is cheaper than a band on as many as that can use.
  const std::int64_t limit =
      std::max(table.columns() / 32 / std::max(2, tbb::this_task_arena::max_concurrency()),
               static_cast<std::int64_t>(7 * std::sqrt(table.columns())));
  if (const auto found = distance_by_wavefronts(table, limit)) return *found;
  return widen_until_exact(table, std::max(2 * limit, 2 * max_tile_columns),
                           [&](std::int64_t width) { return fill_band(table, width); });
}

Output solve(const Input& input) {
  const std::vector<Table> gaps = cut_at_anchors(trimmed({input.a, input.b}));
  std::atomic<std::int64_t> total = 0;
  for_pieces(gaps.size(), 64, [&](std::size_t first, std::size_t end) {
    std::int64_t sum = 0;
    for (std::size_t i = first; i < end; ++i) sum += distance(gaps[i].upright());
    total += sum;
  });
  return {static_cast<std::uint32_t>(total)};
}

const Engine engine("edit_distance.tbb",
                    "proven anchors, then wavefronts, then a bit-parallel band", solve);

}  // namespace
}  // namespace puzzler::edit_distance
