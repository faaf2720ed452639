#include "puzzles/logic_sim/method.hpp"

namespace puzzler::logic_sim {
namespace {

/// In a generated circuit, more rounds of pruning would find next to nothing.
constexpr std::uint32_t unpruned_ticks = 4;

/// It saves about a fifth of the time, but takes the host some passes over the network.
bool is_worth_pruning(const Network& network, const Costs& costs, std::uint32_t ticks) {
  const double pruning = 1e-8 * static_cast<double>(network.rows.items.size());
  return ticks > unpruned_ticks &&
         cheapest_schedule(costs, ticks).seconds / 5 > pruning + unpruned_ticks * costs.tick;
}

void advance(const Network& network, std::uint32_t ticks, BackEnd& back_end,
             List<std::uint8_t>& registers) {
  if (network.registers.empty()) return;
  State state(network.registers.size());
  for (std::size_t i = 0; i < state.size(); ++i) state[i] = registers[network.registers[i]];
  state = back_end.advance(network, cheapest_schedule(back_end.costs(network), ticks),
                           std::move(state));
  for (std::size_t i = 0; i < state.size(); ++i) registers[network.registers[i]] = state[i];
}

}  // namespace

Schedule cheapest_schedule(const Costs& costs, std::uint32_t ticks) {
  Schedule best{ticks};
  double least = ticks * costs.tick;
  for (std::uint64_t stride = 1; stride <= ticks; stride += stride / 16 + 1) {
    Schedule schedule{static_cast<std::uint32_t>(ticks % stride),
                      static_cast<std::uint32_t>(stride)};
    double seconds =
        schedule.plain_ticks * costs.tick + static_cast<double>(stride + 1) * costs.wide_tick;
    for (std::uint32_t left = ticks / stride; left > 0 && seconds < least; left /= 2) {
      if (seconds + left * costs.product < least) {
        least = seconds + left * costs.product;
        best = schedule;
        best.products.push_back(left);
      }
      schedule.products.push_back(left % 2);
      seconds += left % 2 * costs.product + costs.squaring;
    }
  }
  best.seconds = least;
  return best;
}

Output simulate(const Input& input, std::size_t most_terms, BackEnd& back_end) {
  Output output{input.start};
  if (input.ticks == 0) return output;
  const Network whole = flatten(input, most_terms);
  const bool prunes = is_worth_pruning(whole, back_end.costs(whole), input.ticks);
  // The registers that are pruned go stale, but nothing of that is left after the last few ticks.
  if (prunes)
    advance(prune(whole, unpruned_ticks), input.ticks - unpruned_ticks, back_end,
            output.final.values);
  advance(whole, prunes ? unpruned_ticks : input.ticks, back_end, output.final.values);
  return output;
}

}  // namespace puzzler::logic_sim
