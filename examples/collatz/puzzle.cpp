// The generator and the checks.
#include "puzzler/puzzle.hpp"

#include "reference.hpp"

namespace puzzler::collatz {
namespace {

Input generate(std::uint32_t n, Random& random) {
  Input input{List<std::uint32_t>(n)};
  for (std::uint32_t& start : input.starts) start = 1 + random.next() / 2;
  return input;
}

void validate(const Input& input) {
  for (std::size_t i = 0; i < input.starts.size(); ++i) {
    if (input.starts[i] == 0) fail(ErrorKind::input, "starts[{}] is 0, which never reaches 1", i);
  }
}

const Puzzle<Input, Output> puzzle({
    .name = "collatz",
    .summary = "count the steps that each number takes to reach 1",
    .year = 2026,
    .generate = generate,
    .validate = validate,
    .reference = plain::solve,
    .reference_seconds = [](const Input& input) { return 5e-7 * input.starts.size(); },
    .check_shape =
        [](const Input& input, const Output& output, Check& check) {
          check.length("steps", input.starts.size(), output.steps.size());
        },
    .schedule = [](double step, double u) { return 1e4 * (step + u) * step; },
});

}  // namespace
}  // namespace puzzler::collatz
