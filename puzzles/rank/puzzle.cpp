// The generator and the checks.
#include "puzzles/rank/puzzle.hpp"

#include <cmath>

#include "puzzler/puzzle.hpp"
#include "puzzles/rank/reference.hpp"
#include "puzzles/shared/draws.hpp"
#include "puzzles/shared/parallel.hpp"
#include "puzzles/shared/schedules.hpp"

namespace puzzler::rank {

void Patience::refuse(std::string_view reason, float distance) const {
  fail(ErrorKind::input,
       "epsilon is {}, which is too small: after {} steps {}, and a step still moves them by {}",
       epsilon_, steps_, reason, distance);
}

namespace {

Input generate(std::uint32_t n, Random& random) {
  const auto degree = static_cast<std::uint64_t>(std::ceil(2 + std::pow(n, 0.2)));
  require_memory(n, 4 * degree + 12, fmt::format("rank at n = {}", n));
  Input input{{List<std::uint64_t>(n + std::size_t{1}), List<std::uint32_t>(n * degree)}, 2e-8F};
  draw_in_pieces(random, n, degree - 1, [&](std::size_t i, std::size_t end, Random& own) {
    for (; i < end; ++i) {
      const std::span targets(&input.links.items[i * degree], degree);
      targets[0] = (i + 1) % n;
      draw_below(targets.subspan(1), n, own);
      input.links.offsets[i] = i * degree;
    }
  });
  input.links.offsets[n] = n * degree;
  return input;
}

void validate(const Input& input) {
  const std::size_t n = input.links.size();
  if (n == 0) fail(ErrorKind::input, "links has 0 lists, but there must be at least one vertex");
  if (!std::isfinite(input.epsilon) || input.epsilon <= 0) {
    fail(ErrorKind::input, "epsilon is {}, but must be finite and positive", input.epsilon);
  }
  if (all_below(input.links.items, n)) return;
  for (std::size_t i = 0; i < n; ++i) {
    for (const std::uint32_t target : input.links[i]) {
      if (target >= n)
        fail(ErrorKind::input, "links[{}] has the target {}, but there are only {} vertices", i,
             target, n);
    }
  }
}

void accept(const Input& input, const Output& expected, const Output& got, Check& check) {
  const double root_n = std::sqrt(got.scores.size());
  const float error = plain::distance(expected.scores, got.scores);
  const auto holds = [&](std::string_view rule, double limit) {
    if (error < limit) return true;
    check.reject(fmt::format(
        "the distance from the expected scores is {:.3g}, but the {} rule needs less than {:.3g}",
        error, rule, limit));
    for (std::size_t i = 0; i < got.scores.size(); ++i) {
      check.item("scores", i, expected.scores[i], got.scores[i],
                 std::abs(expected.scores[i] - got.scores[i]) < limit / root_n);
    }
    return false;
  };
  if (holds("course's", root_n * input.epsilon) && check.strict()) {
    // Stopping a few steps early or late, and rounding that builds up over thousands.
    holds("strict",
          4.0 * input.epsilon +
              0x1p-10 * plain::distance(expected.scores, List<float>(got.scores.size(), 0)));
  }
}

const Puzzle<Input, Output> puzzle({
    .name = "rank",
    .summary = "iterate a PageRank-like score until it settles",
    .generate = generate,
    .validate = validate,
    .reference = plain::solve,
    .reference_seconds =
        [](const Input& input) {
          return input.links.items.size() * (input.links.size() < 4000000 ? 5e-8 : 1.5e-7);
        },
    .check_shape =
        [](const Input& input, const Output& output, Check& check) {
          check.length("scores", input.links.size(), output.scores.size());
        },
    .accept = accept,
    .schedule = schedule::quadratic,
});

}  // namespace
}  // namespace puzzler::rank
