// The CPU engine follows method.hpp. Strips of the dense matrix are independent, so the threads
// meet only once for each product. Where no matrix fits, it ticks the flattened circuit.
#include <tbb/task_arena.h>

#include <cmath>

#include "puzzler/engine.hpp"
#include "puzzles/logic_sim/dense.hpp"
#include "puzzles/shared/parallel.hpp"

namespace puzzler::logic_sim {
namespace {

constexpr double matrices_bytes = 224 << 20;
constexpr std::size_t rows_per_task = 1 << 13;

void sum_rows(const Lists& rows, std::size_t first, std::size_t end, const std::uint8_t* from,
              std::uint8_t* to) {
  for_pieces(end - first, rows_per_task,
             [=, offsets = rows.offsets.data(), items = rows.items.data()](std::size_t begin,
                                                                           std::size_t stop) {
               for (std::size_t row = first + begin, at = offsets[row]; row < first + stop; ++row) {
                 std::uint8_t sum = 0;
                 for (const std::uint64_t last = offsets[row + 1]; at < last; ++at)
                   sum ^= from[items[at]];
                 to[row] = sum;
               }
             });
}

class Host : public BackEnd {
 public:
  [[nodiscard]] Costs costs(const Network& network) const override {
    const auto threads = static_cast<double>(tbb::this_task_arena::max_concurrency());
    const auto size = static_cast<double>(network.registers.size());
    const auto work = static_cast<double>(network.rows.items.size() + network.slots());
    const double strips = std::ceil(size / Block::bits);
    const double turns = std::ceil(strips / threads);
    const double bytes = sizeof(Block) * strips * size;
    const double scratch =
        2.0 * sizeof(Block) * static_cast<double>(network.slots()) * std::min(threads, strips);
    const double product =
        3e-7 + 1e-9 * size +
        bytes * (bytes < 8e6 ? 2.5e-11 : 6e-11) / std::clamp(bytes / 2e6, 1.0, threads);
    return {.tick = 2e-8 + 5e-10 * work / std::clamp(size / rows_per_task, 1.0, threads),
            .wide_tick = bytes + scratch <= matrices_bytes ? 7e-10 * work * turns : INFINITY,
            .product = product,
            .squaring = 2 * bytes <= matrices_bytes
                            ? 1e-6 + 2e-9 * turns * std::ceil(size / 32) * (size + 700)
                            : INFINITY};
  }

  State advance(const Network& network, const Schedule& schedule, State state) override {
    const std::size_t registers = state.size();
    state.resize(network.slots());
    State next(network.slots());
    for (std::uint32_t tick = 0; tick < schedule.plain_ticks; ++tick, state.swap(next)) {
      for (std::size_t level = 0; level < network.levels(); ++level)
        sum_rows(network.rows, network.level_bounds[level], network.level_bounds[level + 1],
                 state.data(), state.data());
      sum_rows(network.rows, 0, registers, state.data(), next.data());
    }
    state.resize(registers);
    if (schedule.stride == 0) return state;

    Matrix power = power_of(network, schedule.stride);
    for (std::size_t i = 0; i < schedule.products.size(); ++i) {
      if (i > 0) power = square(power);
      for (std::uint32_t left = schedule.products[i]; left > 0; --left)
        state = multiply(power, state);
    }
    return state;
  }
};

Output solve(const Input& input) {
  Host host;
  return simulate(input, 4, host);
}

const Engine engine("logic_sim.tbb",
                    "strides of many ticks, by a dense power of the circuit's matrix", solve);

}  // namespace
}  // namespace puzzler::logic_sim
