#include "puzzles/edit_distance/anchors.hpp"

#include <tbb/task_arena.h>

#include <numeric>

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

/// Drops the anchors that are too short to hold the seeds they need, one for each `pitch` bytes.
Chain without_short_anchors(const Chain& chain, std::int64_t pitch) {
  Chain kept;
  for (Anchor next : chain) {
    while (!kept.empty() &&
           kept.back().run.length < pitch * (kept.back().cost_before + next.cost_before)) {
      next.cost_before += kept.back().cost_before;
      kept.pop_back();
    }
    kept.push_back(next);
  }
  return kept;
}

enum class Proof { holds, lacks_seeds, has_repeats };

/// Picks seeds, and looks for them in b. An anchor without enough is given no length.
Proof confirm(Table table, int rarity, Chain& chain) {
  const std::size_t anchors = chain.size() - 1;
  const auto needed = [&](std::size_t i) -> std::size_t {
    return chain[i].cost_before + chain[i + 1].cost_before;
  };
  std::vector<std::size_t> starts{0};
  for (std::size_t i = 0; i < anchors; ++i) starts.push_back(starts[i] + needed(i) * 9 / 8 + 1);

  List<std::uint64_t> seeds(starts.back());
  std::vector<std::size_t> counts(anchors);
  for_pieces(anchors, 64, [&](std::size_t i, std::size_t end) {
    for (; i < end; ++i) {
      counts[i] = pick_seeds(table.a.subspan(chain[i].run.row, chain[i].run.length), rarity,
                             {&seeds[starts[i]], starts[i + 1] - starts[i]});
      std::fill(seeds.data() + starts[i] + counts[i], seeds.data() + starts[i + 1], 0);
    }
  });
  const auto all_have_enough = [&] {
    bool all = true;
    for (std::size_t i = 0; i < anchors; ++i) {
      if (counts[i] >= needed(i)) continue;
      chain[i].run.length = 0;
      all = false;
    }
    return all;
  };
  if (!all_have_enough()) return Proof::lacks_seeds;

  const List<std::uint8_t> is_once = occur_once(table.b, rarity, seeds);
  for (std::size_t i = 0; i < anchors; ++i)
    counts[i] = std::reduce(&is_once[starts[i]], &is_once[starts[i]] + counts[i], std::size_t{0});
  return all_have_enough() ? Proof::holds : Proof::has_repeats;
}

/// The anchors that can be proved by seeds of that rarity, or nothing.
Chain proven(Table table, Chain chain, int rarity) {
  // Dropping an anchor makes its neighbours need more seeds. Looking in b is what takes the time.
  for (int effort = 0; effort < 16;) {
    chain = without_short_anchors(chain, seed_length + rarity - 1);
    if (chain.size() < 2) break;
    const Proof proof = confirm(table, rarity, chain);
    if (proof == Proof::holds) return chain;
    effort += proof == Proof::lacks_seeds ? 1 : 4;
  }
  return {};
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
  const Chain chain = find_chain_in_pieces(table);
  std::int64_t cost = 1;
  for (const Anchor& anchor : chain) cost += anchor.cost_before;
  // The rarer the markers, the less there is to hash, but the longer an anchor must be. Some texts
  // have no rare ones.
  const int rarest = std::bit_floor(std::clamp<std::uint64_t>(table.rows() / (32 * cost), 2, 64));
  for (const int rarity : {rarest, 1}) {
    if (const Chain anchors = proven(table, chain, rarity); !anchors.empty())
      return gaps_of(table, anchors);
  }
  return {table};
}

}  // namespace puzzler::edit_distance
