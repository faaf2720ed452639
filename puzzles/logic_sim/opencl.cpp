// The OpenCL engine follows method.hpp, and the host never waits between its launches. A GPU
// squares a matrix of a few thousand registers in the time of a few launches, so there it mostly
// squares.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "kernels/logic_sim_shared.h"
#include "puzzler/opencl.hpp"
#include "puzzles/logic_sim/method.hpp"
#include "puzzles/shared/groups.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::logic_sim {
namespace {

using Words = Buffer<std::uint32_t>;

/// A level of fewer gates is not worth a launch: one work-item takes a stretch of such levels in
/// order.
constexpr std::uint32_t least_level = 4;
constexpr std::uint32_t longest_stretch = 1 << 14;

struct Pass {
  std::uint32_t first;
  std::uint32_t end;
  bool in_order;
};

std::vector<Pass> gate_passes(const Network& network) {
  std::vector<Pass> passes;
  for (std::size_t level = 0; level < network.levels(); ++level) {
    const std::uint32_t first = network.level_bounds[level];
    const std::uint32_t end = network.level_bounds[level + 1];
    const bool is_thin = end - first < least_level;
    if (is_thin && !passes.empty() && passes.back().in_order &&
        end - passes.back().first < longest_stretch) {
      passes.back().end = end;
    } else {
      passes.push_back({first, end, is_thin});
    }
  }
  return passes;
}

class Ticker {
 public:
  Ticker(const Network& network, Device& device)
      : network_(network),
        device_(device),
        passes_(gate_passes(network)),
        offsets_(device.upload("offsets", network.rows.offsets, Access::read_only)),
        items_(device.upload("terms", network.rows.items, Access::read_only)) {}

  /// A slot of `now` takes `items_across` work-items of the kernel.
  Words tick(const char* kernel, Words now, std::uint64_t items_across, std::uint32_t ticks) const {
    if (ticks == 0) return now;
    Words next = device_.allocate<std::uint32_t>("next slots", now.size());
    const auto sum = [&](const Pass& pass, const Words& to) {
      const std::uint32_t count = pass.end - pass.first;
      device_.launch(kernel, items_across * (pass.in_order ? 1 : count), items_across, pass.first,
                     pass.in_order ? count : 1, offsets_, items_, now, to);
    };
    for (; ticks > 0; --ticks, std::swap(now, next)) {
      for (const Pass& pass : passes_) sum(pass, now);
      sum({0, static_cast<std::uint32_t>(network_.registers.size()), false}, next);
    }
    return now;
  }

 private:
  const Network& network_;
  Device& device_;
  std::vector<Pass> passes_;
  Buffer<std::uint64_t> offsets_;
  Words items_;
};

class OnDevice : public BackEnd {
 public:
  explicit OnDevice(Device& device)
      : device_(device),
        has_tensors_(device.info().nvidia_sm >= 80 &&
                     device.max_group_size("square_by_warps") >= 4 * warp) {}

  [[nodiscard]] Costs costs(const Network& network) const override {
    const DeviceInfo& info = device_.info();
    const double launch = info.is_gpu ? 6e-6 : 1.5e-5;
    const double units = info.compute_units;
    const auto size = static_cast<double>(network.registers.size());
    const auto terms = static_cast<double>(network.rows.items.size());
    const auto words = static_cast<double>(words_per_row(network.registers.size()));
    double launches = launch;
    for (const Pass& pass : gate_passes(network))
      launches += launch + (pass.in_order && info.is_gpu ? 5e-6 * (pass.end - pass.first) : 0);

    // A CPU device's memory is the host's.
    const double room = std::min({static_cast<double>(info.max_buffer_bytes),
                                  0.4 * static_cast<double>(device_.free_bytes()) - 8 * terms,
                                  info.is_gpu ? 16e9 : 96e6});
    const bool fits = 4 * words * static_cast<double>(network.slots()) <= room;
    const double on_gpu = has_tensors_ ? 2e-12 : 1.5e-11;
    const double per_word = info.is_gpu ? on_gpu : 1.5e-10;
    return {.tick = launches + 1e-9 * terms / units,
            .wide_tick = fits ? launches + 2.5e-10 * terms * words / units : INFINITY,
            .product = launch + 3e-10 * size * words / units,
            .squaring = 2 * launch + per_word * size * size * words / units};
  }

  State advance(const Network& network, const Schedule& schedule, State state) override {
    const Ticker ticker(network, device_);
    const std::uint64_t registers = state.size();
    List<std::uint32_t> values(state.begin(), state.end());
    values.resize(network.slots(), 0);
    const Words now =
        ticker.tick("sum_bits", device_.upload("slots", values), 1, schedule.plain_ticks);
    if (schedule.stride > 0) take_strides(network, ticker, schedule, now);
    now.read(values, {0, registers});
    return {values.begin(), values.begin() + static_cast<std::ptrdiff_t>(registers)};
  }

 private:
  /// A row is whole vectors of four words, and the tensor cores take four of those at a time.
  [[nodiscard]] std::uint64_t words_per_row(std::uint64_t registers) const {
    return round_up(ceil_div(registers, 32), has_tensors_ ? 16 : 4);
  }

  void take_strides(const Network& network, const Ticker& ticker, const Schedule& schedule,
                    const Words& state) {
    const std::uint64_t size = network.registers.size();
    const std::uint64_t words = words_per_row(size);
    Words power = device_.zeroes<std::uint32_t>("matrix", {words, network.slots()});
    device_.launch("set_diagonal", size, words, power);
    power = ticker.tick("sum_blocks", power, words / 4, schedule.stride);

    // Each product adds into a vector that the one before has cleared.
    std::array vectors{device_.zeroes<std::uint32_t>("vector", words),
                       device_.zeroes<std::uint32_t>("next vector", words),
                       device_.zeroes<std::uint32_t>("spare vector", words)};
    device_.launch("pack", size, state, vectors[0]);
    const std::uint64_t group = group_size(device_, "multiply", 256, 1);
    const std::uint64_t team = std::min<std::uint64_t>(std::bit_floor(group), 4);
    for (std::size_t i = 0; i < schedule.products.size(); ++i) {
      if (i > 0) power = has_tensors_ ? square_by_warps(power, size) : square(power, size);
      for (std::uint32_t left = schedule.products[i]; left > 0; --left) {
        device_.launch("multiply", Range(size * team).in_groups_of(group), team, words, power,
                       vectors[0], vectors[1], vectors[2]);
        std::rotate(vectors.begin(), vectors.begin() + 1, vectors.end());
      }
    }
    device_.launch("unpack", size, vectors[0], state);
  }

  Words square(const Words& matrix, std::uint64_t size) {
    const std::uint64_t words = words_per_row(size);
    const std::uint64_t items = words / 4 * ceil_div(size, rows_per_item);
    // A small matrix has too few items to fill a GPU, unless each sum is split as well.
    const std::uint64_t wanted = device_.info().is_gpu ? 1024 * device_.info().compute_units : 1;
    const std::uint64_t words_each = ceil_div(words, ceil_div(wanted, items));
    const Words result = device_.zeroes<std::uint32_t>("squared matrix", {words, size});
    device_.launch("square", {items, ceil_div(words, words_each)}, size, words, words_each, matrix,
                   result);
    return result;
  }

  Words square_by_warps(const Words& matrix, std::uint64_t size) {
    const std::uint64_t words = words_per_row(size);
    const Words transposed =
        device_.allocate<std::uint32_t>("transposed matrix", {words, 32, words});
    device_.launch("transpose", Range(words, words).in_groups_of(16, 4), size, matrix, transposed);
    const Words result = device_.allocate<std::uint32_t>("squared matrix", {words, size});
    device_.launch(
        "square_by_warps",
        Range(32 * words / warp_side * warp, ceil_div(size, warp_side)).in_groups_of(2 * warp, 2),
        size, words / 4, matrix, transposed, result);
    return result;
  }

  Device& device_;
  bool has_tensors_;
};

Output solve(const Input& input, Device& device) {
  OnDevice back_end(device);
  // Each level is a launch, which matters more than the work in it unless there are many registers.
  return simulate(input, input.feeds.size() < 200000 ? max_terms : 4, back_end);
}

const Engine engine("logic_sim.opencl", "squares the circuit's matrix over GF(2)", "logic_sim.cl",
                    solve);

}  // namespace
}  // namespace puzzler::logic_sim
