// The definition: generator, validation and reference.
#include "puzzles/hold_time/puzzle.hpp"

#include <algorithm>
#include <cmath>

#include "puzzler/puzzle.hpp"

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

/// Calls `visit` on every gate, after the gates that feed it. The search keeps its own stack, since
/// gates may be chained to any depth.
void visit_in_order(const Input& input, const auto& visit) {
  enum State : std::uint8_t { fresh, open, done };
  struct Frame {
    std::uint32_t gate;
    std::uint32_t items_seen;
  };
  List<State> states(input.elements.size(), fresh);
  std::fill_n(states.begin(), input.registers, done);
  List<Frame> stack;
  for (std::size_t root = states.size(); root-- > 0;) {
    if (states[root] == fresh) stack.push_back({static_cast<std::uint32_t>(root), 1});
    while (!stack.empty()) {
      const std::uint32_t gate = stack.back().gate;
      states[gate] = open;
      if (stack.back().items_seen == input.elements[gate].size()) {
        visit(gate);
        states[gate] = done;
        stack.pop_back();
        continue;
      }
      const std::uint32_t source = input.elements[gate][stack.back().items_seen++];
      if (states[source] == open) {
        fail(ErrorKind::input,
             "elements[{}] has the source {}, which closes a cycle of gates with no register in it",
             gate, source);
      }
      if (states[source] == fresh) stack.push_back({source, 1});
    }
  }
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
  visit_in_order(input, [](std::uint32_t /*gate*/) {});
}

Output reference(const Input& input) {
  // How soon each element's output can change, after the registers' do.
  List<std::uint32_t> earliest(input.elements.size(), 0);
  const auto arrival = [&](std::uint32_t element) {
    std::uint64_t first = no_path;
    for (const std::uint32_t source : input.elements[element].subspan(1)) {
      first = std::min<std::uint64_t>(first, earliest[source]);
    }
    return static_cast<std::uint32_t>(
        std::min<std::uint64_t>(first + input.elements[element][0], no_path));
  };
  visit_in_order(input, [&](std::uint32_t gate) { earliest[gate] = arrival(gate); });
  std::uint32_t shortest = no_path;
  for (std::uint32_t i = 0; i < input.registers; ++i) shortest = std::min(shortest, arrival(i));
  return {shortest};
}

const Puzzle<Input, Output> puzzle({
    .name = "hold_time",
    .summary = "the quickest register-to-register path through a circuit",
    .year = 2017,
    .generate = generate,
    .validate = validate,
    .reference = reference,
    .reference_seconds = [](const Input& input) { return 1e-8 * input.elements.items.size(); },
    .schedule = [](double step, double u) { return 50 + std::pow(30 * step + 20 * u, 2); },
});

}  // namespace
}  // namespace puzzler::hold_time
