// The generator and the checks.
#include "puzzles/random_projection/puzzle.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "puzzler/log.hpp"
#include "puzzler/puzzle.hpp"
#include "puzzles/random_projection/reference.hpp"
#include "puzzles/shared/schedules.hpp"

namespace puzzler::random_projection {

Draws draw(const Input& input) {
  constexpr std::uint64_t draws_and_answer = 1 + 4 + 8;
  require_memory(input.n, draws_and_answer, fmt::format("random_projection at n = {}", input.n));
  Random random(input.seed);
  Draws draws{List<std::uint8_t>(input.n), List<std::uint32_t>(input.n)};
  random.fill(draws.keys);
  std::transform(draws.keys.begin(), draws.keys.end(), draws.vector.begin(),
                 [](std::uint32_t output) { return output % 2; });
  random.fill(draws.keys);
  return draws;
}

namespace {

constexpr double seconds_per_entry = 1e-9;

Input generate(std::uint32_t scale, Random& random) { return {scale, random.next()}; }

double row_seconds(const Input& input) { return std::pow(input.n, 2) / 2 * seconds_per_entry; }

void check_shape(const Input& input, const Output& output, Check& check) {
  check.length("totals", input.n, output.totals.size());
}

/// As many as take a few seconds, but at least the first, the last and one between.
std::uint32_t sampled_rows(const Input& input) {
  return std::min(input.n,
                  static_cast<std::uint32_t>(std::clamp(4 / row_seconds(input), 3.0, 64.0)));
}

void sample(const Input& input, const Output& got, Random& random, Check& check) {
  if (input.n == 0) return;
  std::set<std::uint32_t> rows{0, input.n - 1};
  while (rows.size() < sampled_rows(input)) rows.insert(random.next() % input.n);

  const Draws draws = draw(input);
  for (const std::uint32_t row : rows) {
    const std::uint64_t expected = tbb::parallel_reduce(
        tbb::blocked_range<std::uint32_t>(0, input.n), std::uint64_t{0},
        [&](const auto& columns, std::uint64_t sum) {
          return sum + plain::row_total(input.n, draws, row, columns.begin(), columns.end());
        },
        std::plus());
    check.item("totals", row, expected, got.totals[row], expected == got.totals[row]);
    report_progress(check.compared(), rows.size());
  }
}

const Puzzle<Input, Output> puzzle({
    .name = "random_projection",
    .summary = "sum n sparse random projections of a 0/1 vector",
    .year = 2017,
    .generate = generate,
    .reference = plain::solve,
    .reference_seconds = [](const Input& input) { return input.n * row_seconds(input); },
    .check_shape = check_shape,
    .sample = sample,
    .sample_seconds = [](const Input& input) { return sampled_rows(input) * row_seconds(input); },
    .schedule = schedule::superlinear,
});

}  // namespace
}  // namespace puzzler::random_projection
