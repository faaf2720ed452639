#include "puzzles/edit_distance/anchors.hpp"

#include <tbb/task_arena.h>

#include "puzzles/edit_distance/seeds.hpp"
#include "puzzles/edit_distance/wavefront.hpp"
#include "puzzles/shared/parallel.hpp"

namespace puzzler::edit_distance {
namespace {

constexpr std::int64_t shortest_run = 32;
constexpr std::int64_t least_piece = 1 << 16;

struct Anchor {
  Run run;
  std::int64_t cost_before;  ///< Of some path through the gap before it.
};

/// Ends with an empty anchor at the table's corner.
using Chain = std::vector<Anchor>;

/// Follows the cheapest way to each next long run. Gives up, with nothing, beyond linear time.
Chain find_chain(Table table) {
  Chain chain;
  std::int64_t budget = table.rows() + table.columns();
  for (std::int64_t row = 0, column = 0;;) {
    const Table rest{table.a.subspan(row), table.b.subspan(column)};
    const std::int64_t corner = rest.columns() - rest.rows();
    Wavefront<false> front(rest);
    Run run = front.step();
    for (; run.length < shortest_run; run = front.step()) {
      if (std::abs(corner) <= front.cost() && front.row(corner) == rest.rows()) {
        chain.push_back({{table.rows(), table.columns(), 0}, front.cost()});
        return chain;
      }
      budget -= 2 * front.cost() + 1;
      if (budget < 0) return {};
    }
    chain.push_back({{row + run.row, column + run.column, run.length}, front.cost()});
    row += run.row + run.length;
    column += run.column + run.length;
  }
}

/// Cells that a cheap path probably passes, about `spacing` rows apart, from corner to corner.
std::vector<Run> find_waypoints(Table table, std::int64_t spacing) {
  std::vector<Run> points{{0, 0, 0}};
  for (std::int64_t row = spacing; row + spacing <= table.rows(); row += spacing) {
    const Run last = points.back();
    const std::int64_t expected = last.column + row - last.row;
    const std::optional<std::int64_t> column = find_near(table, row, expected, spacing / 64);
    if (column && *column > last.column) points.push_back({row, *column, 0});
  }
  points.push_back({table.rows(), table.columns(), 0});
  return points;
}

/// Any path will do for the proof, so the threads each find the chain between two waypoints.
Chain find_chain_in_pieces(Table table) {
  const std::int64_t pieces = std::int64_t{4} * tbb::this_task_arena::max_concurrency();
  const std::vector<Run> points =
      find_waypoints(table, std::max(table.rows() / pieces, least_piece));
  std::vector<Chain> chains(points.size() - 1);
  for_each_index(chains.size(), [&](std::size_t i) {
    const Run from = points[i];
    const Run to = points[i + 1];
    chains[i] = find_chain({table.a.subspan(from.row, to.row - from.row),
                            table.b.subspan(from.column, to.column - from.column)});
  });

  Chain whole;
  for (std::size_t i = 0; i < chains.size(); ++i) {
    if (chains[i].empty()) return chains.size() == 1 ? Chain() : find_chain(table);
    for (Anchor anchor : chains[i]) {
      anchor.run.row += points[i].row;
      anchor.run.column += points[i].column;
      whole.push_back(anchor);
    }
  }
  return whole;
}

/// Drops the anchors that are too short to hold the seeds they need.
Chain without_short_anchors(const Chain& chain) {
  Chain kept;
  for (Anchor next : chain) {
    while (!kept.empty() &&
           kept.back().run.length / seed_length < kept.back().cost_before + next.cost_before) {
      next.cost_before += kept.back().cost_before;
      kept.pop_back();
    }
    kept.push_back(next);
  }
  return kept;
}

/// Looks for the seeds. An anchor without enough is given no length, and the result is false.
bool confirm(Table table, Chain& chain) {
  const auto needed = [&](std::size_t i) {
    return chain[i].cost_before + chain[i + 1].cost_before;
  };
  std::vector<std::int64_t> rows;
  std::vector<std::size_t> ends;
  for (std::size_t i = 0; i + 1 < chain.size(); ++i) {
    const Run run = chain[i].run;
    const std::int64_t count = std::min(run.length / seed_length, needed(i) + needed(i) / 8 + 1);
    for (std::int64_t j = 0; j < count; ++j) rows.push_back(run.row + j * seed_length);
    ends.push_back(rows.size());
  }

  const List<std::uint8_t> is_seed = occur_once(table, rows);
  bool all_hold = true;
  for (std::size_t i = 0, first = 0; i < ends.size(); first = ends[i++]) {
    if (std::count(is_seed.data() + first, is_seed.data() + ends[i], 1) >= needed(i)) continue;
    chain[i].run.length = 0;
    all_hold = false;
  }
  return all_hold;
}

std::vector<Table> gaps_of(Table table, const Chain& chain) {
  std::vector<Table> gaps;
  std::int64_t row = 0;
  std::int64_t column = 0;
  for (const Anchor& anchor : chain) {
    gaps.push_back({table.a.subspan(row, anchor.run.row - row),
                    table.b.subspan(column, anchor.run.column - column)});
    row = anchor.run.row + anchor.run.length;
    column = anchor.run.column + anchor.run.length;
  }
  return gaps;
}

}  // namespace

std::vector<Table> cut_at_anchors(Table table) {
  Chain chain = find_chain_in_pieces(table);
  // Dropping an anchor makes its neighbours need more seeds.
  for (int attempt = 0; attempt < 4; ++attempt) {
    chain = without_short_anchors(chain);
    if (chain.size() < 2) break;
    if (confirm(table, chain)) return gaps_of(table, chain);
  }
  return {table};
}

}  // namespace puzzler::edit_distance
