// The definition of logic_sim, written plainly.
#pragma once

#include <algorithm>

#include "puzzler/error.hpp"
#include "puzzler/log.hpp"
#include "puzzles/logic_sim/puzzle.hpp"

namespace puzzler::logic_sim::plain {

/// Every gate, after the gates that it reads. The search keeps its own stack, since gates may be
/// chained to any depth.
inline List<std::uint32_t> gates_in_order(const Input& input) {
  enum State : std::uint8_t { fresh, open, done };
  const std::size_t registers = input.feeds.size();
  List<State> states(registers + input.left.size(), fresh);
  std::fill_n(states.begin(), registers, done);
  List<std::uint32_t> order;
  order.reserve(input.left.size());
  List<std::uint64_t> stack;
  for (std::size_t root = registers; root < states.size(); ++root) {
    if (states[root] == fresh) stack.push_back(root);
    while (!stack.empty()) {
      const std::size_t gate = stack.back() - registers;
      states[stack.back()] = open;
      const std::int32_t operand =
          states[input.left[gate]] != done ? input.left[gate] : input.right[gate];
      if (states[operand] == open) {
        fail(ErrorKind::input,
             "gates[{}] has the operand {}, which closes a cycle of gates with no register in it",
             gate, operand);
      }
      if (states[operand] == fresh) {
        stack.push_back(operand);
      } else {
        order.push_back(gate);
        states[stack.back()] = done;
        stack.pop_back();
      }
    }
  }
  return order;
}

inline Output solve(const Input& input) {
  const std::size_t registers = input.feeds.size();
  const List<std::uint32_t> order = gates_in_order(input);
  List<std::uint8_t> state = input.start.values;
  List<std::uint8_t> signals(registers + order.size());
  for (std::uint32_t tick = 0; tick < input.ticks; ++tick) {
    std::copy(state.begin(), state.end(), signals.begin());
    for (const std::uint32_t gate : order)
      signals[registers + gate] = signals[input.left[gate]] ^ signals[input.right[gate]];
    for (std::size_t i = 0; i < registers; ++i) state[i] = signals[input.feeds[i]];
    if (tick % 64 == 0) report_progress(tick, input.ticks);
  }
  return {{std::move(state)}};
}

}  // namespace puzzler::logic_sim::plain
