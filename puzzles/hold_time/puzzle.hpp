// hold_time: the quickest path from a register, through gates, to a register. It takes time linear
// in the circuit. The answer must be exact. See docs/puzzles/hold_time.md.
#pragma once

#include <cstdint>

#include "puzzler/fields.hpp"

namespace puzzler::hold_time {

struct Input {
  /// Elements below this are registers, and the rest gates.
  std::uint32_t registers;
  /// For each element, its delay and then the elements that feed it.
  Lists elements;
  Fields fields() { return {{"registers", &registers}, {"elements", &elements}}; }
};

struct Output {
  std::uint32_t shortest;
  Fields fields() { return {{"shortest", &shortest}}; }
};

/// Also the answer when every path is longer than this.
inline constexpr std::uint32_t no_path = UINT32_MAX;

}  // namespace puzzler::hold_time
