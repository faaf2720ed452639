// The definition of hold_time, written plainly.
#pragma once

#include <algorithm>

#include "puzzler/error.hpp"
#include "puzzles/hold_time/puzzle.hpp"

namespace puzzler::hold_time::plain {

/// Calls `visit` on every gate, after the gates that feed it. The search keeps its own stack, since
/// gates may be chained to any depth.
inline void visit_in_order(const Input& input, const auto& visit) {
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

inline Output solve(const Input& input) {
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

}  // namespace puzzler::hold_time::plain
