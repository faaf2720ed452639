// The CPU engine turns the n^2/2 look-ups of windows.hpp into contiguous vector additions.
//
// A chain of rows (chains.hpp) needs F at evenly spaced points: slot * step + phase for a run of
// slots, with one phase for the whole chain. So keep a table of F for every slot at one phase, and
// sweep the phase from 0 up to the step. Passing a window's edge changes one entry of the table.
// Reaching the phase of a (chain, column) pair, a "visit", adds a run of the table to that chain's
// sums. F also depends on the phase's low byte, so there is a sweep for each; they are independent,
// which gives the threads their work.
//
// Edges and visits number about n^(4/3) each, and what remains is one vector addition for every
// 8 or 16 cells.
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <tbb/task_arena.h>

#include <optional>

#include "puzzler/engine.hpp"
#include "puzzler/error.hpp"
#include "puzzles/random_projection/schedule.hpp"

namespace puzzler::random_projection {
namespace {

/// One thread's working space, and its share of the totals for one block of rows.
class Worker {
 public:
  Worker(const Chains& chains, const List<Edge>& edges, const VisitLister& lister)
      : chains_(chains),
        edges_(edges),
        lister_(lister),
        stride_((chains.length + vector_padding - 1) / vector_padding * vector_padding),
        visits_(lister.scratch_size()),
        table_(chains.slots() + vector_padding),
        sums_(chains.count * stride_, 0),
        totals_(sums_.size(), 0) {}

  void run_sweep(std::uint32_t index, std::uint32_t first_row) {
    std::span<const Visit> visits = lister_.list(index, first_row, visits_);
    Sweep sweep(index, edges_.data(), table_);
    while (!visits.empty()) {
      if (room_ == 0) widen();
      const std::size_t count = std::min(visits.size(), room_);
      sweep.advance(visits.first(count), chains_.length, sums_.data(), stride_);
      visits = visits.subspan(count);
      room_ -= count;
    }
  }

  /// Returns a link's total, and clears it for the next block.
  std::uint64_t take(std::uint32_t chain, std::uint32_t link) {
    const std::size_t place = chain * stride_ + link;
    return std::exchange(totals_[place], 0) + std::exchange(sums_[place], 0);
  }

 private:
  /// How many 16-bit values a 32-bit sum can take.
  static constexpr std::size_t safe_visits = 65536;

  void widen() {
    for (std::size_t i = 0; i < sums_.size(); ++i) totals_[i] += std::exchange(sums_[i], 0);
    room_ = safe_visits;
  }

  const Chains& chains_;
  const List<Edge>& edges_;
  const VisitLister& lister_;
  std::size_t stride_;
  List<Visit> visits_;
  List<std::uint32_t> table_;
  List<std::uint32_t> sums_;
  List<std::uint64_t> totals_;
  std::size_t room_ = safe_visits;
};

/// Below this size, adding up every entry is quicker than setting up the sweeps.
constexpr std::uint32_t least_to_sweep = 96;

Output add_every_entry(const Input& input) {
  const Draws draws = draw(input);
  const List<std::uint32_t> starts = window_starts(draws.keys);
  const List<std::uint32_t> columns = column_offsets(draws.vector);
  const auto last = static_cast<std::uint32_t>(window_width(input.n) - 1);
  List<std::uint64_t> totals(input.n);
  for (std::uint32_t row = 0; row < input.n; ++row) {
    std::uint32_t total = 0;
    for (const std::uint32_t column : columns) {
      const std::uint32_t point = column_step * input.n * row + column;
      for (const std::uint32_t start : starts)
        total += point - start <= last ? (point - start) % 256 : 0;
    }
    totals[row] = total;
  }
  return {std::move(totals)};
}

Output solve(const Input& input) {
  const std::uint32_t n = input.n;
  if (n == 0) return {};
  if (n < least_to_sweep) return add_every_entry(input);
  require_memory(n, 200 + 80 * tbb::this_task_arena::max_concurrency(),
                 fmt::format("random_projection.tbb at n = {}", n));

  // Blocks of rows keep a thread's sums within its cache.
  const std::uint32_t blocks = (n - 1) / max_block_rows + 1;
  const std::uint32_t block_rows = (n - 1) / blocks + 1;
  const Chains chains = choose_chains(n, block_rows);

  const Draws draws = draw(input);
  List<Edge> edges;
  std::optional<VisitLister> lister;
  tbb::parallel_invoke([&] { edges = list_edges(window_starts(draws.keys), chains); },
                       [&] { lister.emplace(n, column_offsets(draws.vector), chains); });

  List<std::uint64_t> totals(n);
  tbb::enumerable_thread_specific<Worker> workers([&] { return Worker(chains, edges, *lister); });
  for (std::uint64_t first_row = 0; first_row < n; first_row += block_rows) {
    tbb::parallel_for(0U, sweep_count,
                      [&](std::uint32_t index) { workers.local().run_sweep(index, first_row); });

    const std::uint64_t rows = std::min<std::uint64_t>(block_rows, n - first_row);
    tbb::parallel_for(0U, chains.count, [&](std::uint32_t chain) {
      for (std::uint32_t link = 0; link < chains.length; ++link) {
        std::uint64_t total = 0;
        for (Worker& worker : workers) total += worker.take(chain, link);
        if (chains.row(chain, link) < rows) totals[first_row + chains.row(chain, link)] = total;
      }
    });
  }
  return {std::move(totals)};
}

const Engine engine("random_projection.tbb",
                    "sweeps a table along chains of rows, with threads and SIMD", solve);

}  // namespace
}  // namespace puzzler::random_projection
