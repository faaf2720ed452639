// The generator and the checks.
#include "puzzles/integral/puzzle.hpp"

#include "puzzler/puzzle.hpp"
#include "puzzles/integral/reference.hpp"
#include "puzzles/shared/schedules.hpp"

namespace puzzler::integral {

std::int64_t points_along(const Input& input, std::size_t axis) {
  std::int64_t count = 0;
  for (std::int64_t step = std::int64_t{1} << 30; step > 0; step /= 2) {
    if (count + step <= input.r && grid_value(input, count + step - 1) <= input.upper[axis])
      count += step;
  }
  return count;
}

namespace {

Input generate(std::uint32_t n, Random& random) {
  if (n > INT32_MAX - 20) {
    fail(ErrorKind::usage,
         "integral at n = {} would not fit r = n + 20 in its field: the largest n is {}", n,
         INT32_MAX - 20);
  }
  Input input{static_cast<std::int32_t>(n + 20), {}, {}, {}};
  for (int i = 0; i < 3; ++i) {
    input.upper.push_back(static_cast<float>(3 * random.real() - 1.5));
    input.shift.push_back(static_cast<float>((random.real() - 0.5) * 0.5));
    for (int j = 0; j < 3; ++j)
      input.matrix.push_back(static_cast<float>((i == j ? 1 : 0) + (random.real() - 0.5) * 0.5));
  }
  return input;
}

void validate_list(std::string_view name, const List<float>& list, std::size_t length) {
  if (list.size() != length)
    fail(ErrorKind::input, "{} has {} items, but must have {}", name, list.size(), length);
  for (std::size_t i = 0; i < length; ++i) {
    if (!(std::abs(list[i]) <= 1e30F)) {
      fail(ErrorKind::input, "{}[{}] is {}, but must be from -1e+30 to 1e+30", name, i, list[i]);
    }
  }
}

void validate(const Input& input) {
  if (input.r < 1) fail(ErrorKind::input, "r is {}, but must be at least 1", input.r);
  validate_list("shift", input.shift, 3);
  validate_list("matrix", input.matrix, 9);
  validate_list("upper", input.upper, 3);
}

double reference_seconds(const Input& input) {
  double seconds = 2.5e-8;
  for (std::size_t axis = 0; axis < 3; ++axis)
    seconds *= static_cast<double>(points_along(input, axis));
  return seconds;
}

void accept(const Input& input, const Output& expected, const Output& got, Check& check) {
  const bool near = expected.total == 0
                        ? got.total == 0
                        : std::abs((expected.total - got.total) / expected.total) <
                              (check.strict() ? strict_allowance(input) : allowance(input));
  check.value("total", expected.total, got.total, near);
}

const Puzzle<Input, Output> puzzle({
    .name = "integral",
    .summary = "a Riemann sum of three normal densities over a cube",
    .generate = generate,
    .validate = validate,
    .reference = plain::solve,
    .reference_seconds = reference_seconds,
    .accept = accept,
    .schedule = schedule::linear,
});

}  // namespace
}  // namespace puzzler::integral
