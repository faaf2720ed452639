// The method that both engines follow. A tick is a matrix M over GF(2), and the answer is M^ticks
// times the start. Ticking every unit vector at once, a bit of a wide word for each, gives the
// dense matrix M^k for little more than k plain ticks cost per 256 registers. Each product with
// that is then k ticks, and squaring it doubles k. The back end's costs decide k, and how often to
// square.
#pragma once

#include "puzzles/logic_sim/network.hpp"

namespace puzzler::logic_sim {

/// A byte for each of a network's registers.
using State = List<std::uint8_t>;

/// Seconds for each, on one network. Infinite if it does not fit in memory.
struct Costs {
  double tick;
  double wide_tick;
  double product;
  double squaring;
};

/// Either all ticks are plain, or M^`stride` is made first.
struct Schedule {
  std::uint32_t plain_ticks;
  std::uint32_t stride = 0;
  /// One for each power of the matrix, which is squared between them: how often to multiply by it.
  std::vector<std::uint32_t> products{};
  double seconds = 0;
};

Schedule cheapest_schedule(const Costs& costs, std::uint32_t ticks);

class BackEnd {
 public:
  virtual ~BackEnd() = default;
  [[nodiscard]] virtual Costs costs(const Network& network) const = 0;
  virtual State advance(const Network& network, const Schedule& schedule, State state) = 0;
};

/// `most_terms` is for flatten().
Output simulate(const Input& input, std::size_t most_terms, BackEnd& back_end);

}  // namespace puzzler::logic_sim
