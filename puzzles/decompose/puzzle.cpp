// The generator and the checks.
#include "puzzles/decompose/puzzle.hpp"

#include <cmath>

#include "puzzler/puzzle.hpp"
#include "puzzles/decompose/reference.hpp"
#include "puzzles/shared/schedules.hpp"

namespace puzzler::decompose {
namespace {

const Puzzle<Input, Output> puzzle({
    .name = "decompose",
    .summary = "row-reduce a matrix modulo 7",
    .generate =
        [](std::uint32_t n, Random& random) {
          return Input{n, random.next()};
        },
    .reference = plain::solve,
    .reference_seconds = [](const Input& input) { return 2.5e-10 * std::pow(input.n, 3); },
    .schedule = schedule::superlinear,
});

}  // namespace
}  // namespace puzzler::decompose
