// The generator and the checks.
#include "puzzles/hold_time/puzzle.hpp"

#include <algorithm>
#include <cmath>

#include "puzzler/puzzle.hpp"
#include "puzzles/hold_time/reference.hpp"
#include "puzzles/shared/schedules.hpp"

namespace puzzler::hold_time {
namespace {

Input generate(std::uint32_t n, Random& random) {
  const auto registers = std::max(8U, static_cast<std::uint32_t>(2 + std::pow(n, 0.8)));
  const std::uint64_t count = std::uint64_t{registers} + std::max(8U, n);
  require_memory(count, 24, fmt::format("hold_time at n = {}", n));
  const auto offset = [&](double share) {
    return static_cast<std::uint64_t>(random.real() * share * static_cast<double>(count));
  };

  Input input{registers, {}};
  Lists& elements = input.elements;
  elements.offsets.reserve(count + 1);
  elements.items.reserve(4 * count);
  for (std::uint64_t i = 0; i < count; ++i) {
    elements.items.push_back(1 + random.next() % 4);
    if (i < registers) {
      elements.items.push_back(registers + offset(0.25));
    } else {
      for (std::uint32_t sources = 1 + random.next() % 3; sources > 0; --sources) {
        elements.items.push_back(std::min(i + 1 + offset(0.15), count + registers - 1) % count);
      }
    }
    elements.end_list();
  }
  return input;
}

void validate(const Input& input) {
  const std::size_t count = input.elements.size();
  if (input.registers > count) {
    fail(ErrorKind::input, "registers is {}, but there are only {} elements", input.registers,
         count);
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (input.elements[i].empty()) {
      fail(ErrorKind::input, "elements[{}] is empty, but must begin with a delay", i);
    }
    for (const std::uint32_t source : input.elements[i].subspan(1)) {
      if (source < count) continue;
      fail(ErrorKind::input, "elements[{}] has the source {}, but there are only {} elements", i,
           source, count);
    }
  }
  plain::visit_in_order(input, [](std::uint32_t /*gate*/) {});
}

const Puzzle<Input, Output> puzzle({
    .name = "hold_time",
    .summary = "the quickest register-to-register path through a circuit",
    .year = 2017,
    .generate = generate,
    .validate = validate,
    .reference = plain::solve,
    .reference_seconds = [](const Input& input) { return 1e-8 * input.elements.items.size(); },
    .schedule = schedule::quadratic,
});

}  // namespace
}  // namespace puzzler::hold_time
