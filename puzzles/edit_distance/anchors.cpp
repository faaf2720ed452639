#include "puzzles/edit_distance/anchors.hpp"

#include "puzzles/edit_distance/seeds.hpp"
#include "puzzles/edit_distance/wavefront.hpp"

namespace puzzler::edit_distance {
namespace {

constexpr std::int64_t shortest_run = 32;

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
    if (std::count(&is_seed[first], is_seed.data() + ends[i], 1) >= needed(i)) continue;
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
  Chain chain = find_chain(table);
  // Dropping an anchor makes its neighbours need more seeds.
  for (int attempt = 0; attempt < 4; ++attempt) {
    chain = without_short_anchors(chain);
    if (chain.size() < 2) break;
    if (confirm(table, chain)) return gaps_of(table, chain);
  }
  return {table};
}

}  // namespace puzzler::edit_distance
