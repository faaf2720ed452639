#include "tests/plugin/toys.hpp"

#include <cmath>

#include "examples/collatz/puzzle.hpp"
#include "puzzler/engine.hpp"
#include "puzzler/puzzle.hpp"

namespace puzzler::toys {
namespace {

const Puzzle<Everything, Everything> echo({
    .name = "echo",
    .summary = "returns its input",
    .year = 2016,
    .generate =
        [](std::uint32_t scale, Random& random) {
          Everything input;
          input.u32 = random.next();
          input.bytes.assign(scale, 7);
          return input;
        },
    .reference = [](const Everything& input) { return input; },
    .reference_seconds = [](const Everything& /*input*/) { return 0.0; },
});

const Puzzle<Number, Number> halve({
    .name = "halve",
    .summary = "halves a number",
    .min_scale = 7,
    .generate = [](std::uint32_t scale, Random& /*random*/) { return Number{1.0 * scale}; },
    .validate =
        [](const Number& input) {
          if (!(input.value >= 0)) fail(ErrorKind::input, "value is {}", input.value);
        },
    .reference = [](const Number& input) { return Number{input.value / 2}; },
    .reference_seconds = [](const Number& input) { return input.value; },
    .accept =
        [](const Number& /*input*/, const Number& expected, const Number& got, Check& check) {
          check.value("value", expected.value, got.value,
                      std::abs(expected.value - got.value) < (check.strict() ? 0.01 : 1));
        },
});

// A spreadsheet would take its name for a formula.
const Puzzle<Number, Number> formula({
    .name = "=sum",
    .generate = [](std::uint32_t /*scale*/, Random& /*random*/) { return Number{}; },
    .reference = [](const Number& input) { return input; },
    .reference_seconds = [](const Number& /*input*/) { return 0.0; },
    .schedule = [](double step, double u) { return (step + u / 8) * 5e8; },
});

Number roughly(const Number& input) { return {input.value / 2 + 0.5}; }

// They disagree, so the grader must refuse to believe either.
collatz::Output all_ones(const collatz::Input& input) {
  return {List<std::uint32_t>(input.starts.size(), 1)};
}
collatz::Output copied(const collatz::Input& input) { return {input.starts}; }
const Engine on_host("collatz.tbb", "", all_ones);
const Engine on_device("collatz.opencl", "", copied);

const Engine rough("halve.rough", "passes only the course's rule", roughly);
const Engine misfit("echo.misfit", "has another puzzle's types", roughly);

}  // namespace
}  // namespace puzzler::toys
