// logic_sim: clock a circuit of registers and XOR gates, and report the registers at the end. As
// defined it takes ticks * gates steps. The answer must be exact. See docs/puzzles/logic_sim.md.
#pragma once

#include <cstdint>

#include "puzzler/fields.hpp"

namespace puzzler::logic_sim {

/// With F feeds, signals below F are the registers, and signal F + j is gate j.
struct Input {
  /// Each gate's two operands.
  List<std::int32_t> left;
  List<std::int32_t> right;
  /// The signal that each register takes at a tick.
  List<std::int32_t> feeds;
  Bits start;
  std::uint32_t ticks;
  Fields fields() {
    return {{"gates", Columns{{"left", &left}, {"right", &right}}},
            {"feeds", &feeds},
            {"start", &start},
            {"ticks", &ticks}};
  }
};

struct Output {
  Bits final;
  Fields fields() { return {{"final", &final}}; }
};

}  // namespace puzzler::logic_sim
