// The generator and the checks.
#include "puzzles/ising_spin/puzzle.hpp"

#include <cmath>

#include "puzzler/puzzle.hpp"
#include "puzzles/ising_spin/reference.hpp"
#include "puzzles/shared/schedules.hpp"

namespace puzzler::ising_spin {
namespace {

Input generate(std::uint32_t n, Random& random) {
  Input input{n, random.next(), n, 3 + static_cast<std::uint32_t>(std::sqrt(n)), {}};
  const double temperature = 0.6 + 0.4 * random.real();
  const double field = 0.05 * random.real();
  for (const double spin : {-1, 1}) {
    for (const double neighbours : {-4, -2, 0, 2, 4}) {
      const double odds = std::exp(-(2 * (spin * neighbours + field * spin)) / temperature);
      input.table.push_back(static_cast<std::uint32_t>(odds / (1 + odds) * 0x1p32));
    }
  }
  return input;
}

void validate(const Input& input) {
  if (input.table.size() != 10)
    fail(ErrorKind::input, "table has {} items, but must have 10", input.table.size());
}

void check_shape(const Input& input, const Output& output, Check& check) {
  check.length("level", input.steps, output.level.size());
  check.length("spread", input.steps, output.spread.size());
}

void accept(const Input& /*input*/, const Output& expected, const Output& got, Check& check) {
  for (const auto& [name, list] :
       {std::pair("level", &Output::level), std::pair("spread", &Output::spread)}) {
    for (std::size_t t = 0; t < (got.*list).size(); ++t) {
      const double wanted = (expected.*list)[t];
      const double found = (got.*list)[t];
      check.item(name, t, wanted, found,
                 std::abs(wanted - found) <= 1e-9 || (std::isnan(wanted) && std::isnan(found)));
    }
  }
}

const Puzzle<Input, Output> puzzle({
    .name = "ising_spin",
    .summary = "statistics of the total spin in runs of a stochastic automaton",
    .year = 2016,
    .generate = generate,
    .validate = validate,
    .reference = plain::solve,
    .reference_seconds =
        [](const Input& input) {
          return 2.5e-9 * input.n * input.n * input.runs * (input.steps + 1.0);
        },
    .check_shape = check_shape,
    .accept = accept,
    .schedule = schedule::of_2016(1.0),
});

}  // namespace
}  // namespace puzzler::ising_spin
