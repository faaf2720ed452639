// The generator and the checks.
#include "puzzles/ising/puzzle.hpp"

#include <cmath>

#include "puzzler/puzzle.hpp"
#include "puzzles/ising/reference.hpp"
#include "puzzles/shared/schedules.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::ising {
namespace {

Input generate(std::uint32_t n, Random& random) {
  square_cells("ising", n);
  const std::uint32_t seed = random.next();
  return {n, seed, static_cast<std::uint32_t>(std::ceil((0.2 * random.real() + 0.4) * 0x1p32))};
}

void validate(const Input& input) {
  if (input.n > 65535) fail(ErrorKind::input, "n is {}, but must be at most 65535", input.n);
}

const Puzzle<Input, Output> puzzle({
    .name = "ising",
    .summary = "count the clusters in Swendsen-Wang updates of an Ising lattice",
    .generate = generate,
    .validate = validate,
    .reference = plain::solve,
    .reference_seconds = [](const Input& input) { return 3e-8 * std::pow(input.n, 3); },
    .check_shape =
        [](const Input& input, const Output& output, Check& check) {
          check.length("components", input.n, output.components.size());
        },
    .schedule = schedule::linear,
});

}  // namespace
}  // namespace puzzler::ising
