// The CPU engine needs no chain of draws: draw k of a column is s + g(k) * d, where s is the
// column's first, d is the second less the first, and g is a table. The top 16 bits of a draw
// decide all but one cell in 65,536, so a vector holds twice as many, and thresholds are looked up
// by shuffling bytes.
#include <fmt/core.h>
#include <tbb/task_arena.h>

#include <atomic>

#include "puzzler/engine.hpp"
#include "puzzles/ising_spin/column.hpp"
#include "puzzles/shared/congruential.hpp"
#include "puzzles/shared/parallel.hpp"

namespace puzzler::ising_spin {
namespace {

constexpr std::uint64_t lattices_bytes = 128 << 20;
constexpr std::uint64_t cells_per_task = 1 << 17;

/// A byte for each cell. A column has a copy of its last cell before it and of its first after it.
class Lattice {
 public:
  explicit Lattice(std::uint64_t n) : n_(n), cells_(bytes_for(n), 0) {}
  static std::uint64_t bytes_for(std::uint64_t n) { return n * (n + 2) + 1; }

  std::uint8_t* column(std::uint64_t x) { return &cells_[x * (n_ + 2) + 1]; }

  void wrap(std::uint64_t x) {
    column(x)[-1] = column(x)[n_ - 1];
    column(x)[n_] = column(x)[0];
  }

 private:
  std::uint64_t n_;
  List<std::uint8_t> cells_;
};

void run(const Rules& rules, std::uint32_t stream, bool alone, std::span<std::uint64_t> ups) {
  const std::uint64_t n = rules.n;
  const Leap one_column = Leap::of(n);
  const Leap one_step = Leap::of(n * n);
  Lattice now(n);
  Lattice next(n);
  const auto for_columns = [&](const auto& body) {
    for_pieces(n, alone ? n : cells_per_task / n + 1, body);
  };
  for_columns([&](std::size_t first, std::size_t end) {
    for (std::uint32_t draw = Leap::of(first * n)(stream); first < end; ++first) {
      for (std::uint64_t y = 0; y < n; ++y, draw = Leap()(draw))
        now.column(first)[y] = draw < start_threshold ? 1 : 0;
      now.wrap(first);
    }
  });
  for (std::uint64_t& total : ups) {
    stream = one_step(stream);
    std::atomic<std::uint64_t> sum = 0;
    for_columns([&](std::size_t first, std::size_t end) {
      std::uint64_t part = 0;
      for (std::uint32_t draw = Leap::of(first * n)(stream); first < end;
           ++first, draw = one_column(draw)) {
        part +=
            update_column(rules, draw, now.column((first == 0 ? n : first) - 1), now.column(first),
                          now.column(first + 1 == n ? 0 : first + 1), next.column(first));
        next.wrap(first);
      }
      sum += part;
    });
    total = sum;
    std::swap(now, next);
  }
}

Output solve(const Input& input) {
  require_memory(input.n, 2 * std::uint64_t{input.n}, fmt::format("ising_spin at n = {}", input.n));
  const Rules rules(input);
  const std::uint64_t threads = tbb::this_task_arena::max_concurrency();
  const std::uint64_t fitting = lattices_bytes / (2 * Lattice::bytes_for(input.n));
  return solve_in_batches(input, fitting >= threads ? UINT64_MAX : fitting,
                          [&](std::span<const std::uint32_t> seeds, std::span<std::uint64_t> ups) {
                            // A thread finishes one run before it begins another, so that its
                            // lattice stays in its cache.
                            for_each_index(seeds.size(), [&](std::size_t i) {
                              tbb::this_task_arena::isolate([&] {
                                run(rules, seeds[i], seeds.size() >= 4 * threads,
                                    ups.subspan(i * input.steps, input.steps));
                              });
                            });
                          });
}

const Engine engine("ising_spin.tbb",
                    "jumps the generator ahead, and decides cells by 16 bits of a draw", solve);

}  // namespace
}  // namespace puzzler::ising_spin
