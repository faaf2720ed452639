// The generator and the checks.
#include "puzzles/random_walk/puzzle.hpp"

#include <cmath>
#include <numeric>

#include "puzzler/puzzle.hpp"
#include "puzzles/random_walk/reference.hpp"
#include "puzzles/shared/draws.hpp"
#include "puzzles/shared/schedules.hpp"

namespace puzzler::random_walk {
namespace {

Input generate(std::uint32_t n, Random& random) {
  const std::uint64_t degree = 1 + static_cast<std::uint64_t>(std::sqrt(n));
  require_memory(n, 4 * degree + 16, fmt::format("random_walk at n = {}", n));
  Input input{random.next(),
              n,
              n,
              List<std::uint32_t>(n),
              {List<std::uint64_t>(n + std::size_t{1}), List<std::uint32_t>(n * degree)},
              List<std::uint32_t>(n, 0)};
  std::iota(input.labels.begin(), input.labels.end(), 0);
  for (std::uint64_t i = 0; i <= n; ++i) input.targets.offsets[i] = i * degree;
  draw_in_pieces(random, n, degree, [&](std::size_t i, std::size_t end, Random& own) {
    for (; i < end; ++i) draw_below({&input.targets.items[i * degree], degree}, n, own);
  });
  return input;
}

void validate(const Input& input) {
  const std::size_t n = input.labels.size();
  if (n == 0) fail(ErrorKind::input, "vertices has 0 items, but there must be at least one");
  const bool has_strays = !all_below(input.targets.items, n);
  for (std::size_t i = 0; i < n; ++i) {
    if (input.labels[i] != i)
      fail(ErrorKind::input, "vertices[{0}] has the label {1}, but must have {0}", i,
           input.labels[i]);
    if (input.targets[i].empty())
      fail(ErrorKind::input, "vertices[{}] has 0 targets, but must have at least one", i);
    if (!has_strays) continue;
    for (const std::uint32_t target : input.targets[i]) {
      if (target >= n)
        fail(ErrorKind::input, "vertices[{}] has the target {}, but there are only {} vertices", i,
             target, n);
    }
  }
}

const Puzzle<Input, Output> puzzle({
    .name = "random_walk",
    .summary = "rank a graph's vertices by the visits of random walks",
    .year = 2016,
    .generate = generate,
    .validate = validate,
    .reference = plain::solve,
    .reference_seconds =
        [](const Input& input) {
          return (input.targets.items.size() < 250000 ? 1e-8 : 8e-8) * input.walks * input.steps;
        },
    .check_shape =
        [](const Input& input, const Output& output, Check& check) {
          check.length("tally", input.labels.size(), output.labels.size());
          check.length("tally's visits", input.labels.size(), output.visits.size());
        },
    .schedule = schedule::of_2016(1.7),
});

}  // namespace
}  // namespace puzzler::random_walk
