#include "measure/rates.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <numeric>

#include "base/numbers.hpp"
#include "host/host_memory.hpp"
#include "measure/profile/ceilings.hpp"
#include "puzzler/random.hpp"
#include "runtime/device/runtime.hpp"

namespace puzzler {
namespace {

/// Seconds for each of `count` things, which `work(first, end)` does on the present arena's
/// threads.
double seconds_each_shared(std::uint64_t count, const auto& work) {
  return best_seconds_each(count, [&] {
    tbb::parallel_for(tbb::blocked_range<std::uint64_t>(0, count, 1 << 16),
                      [&](const auto& part) { work(part.begin(), part.end()); });
  });
}

void measure_threads(std::span<std::uint8_t> block, double& step, double& byte, double& miss) {
  const std::uint64_t threads = tbb::this_task_arena::max_concurrency();
  constexpr int steps_a_turn = 12;
  step = seconds_each_shared(
             threads << 22,
             [](std::uint64_t turn, std::uint64_t end) {
               std::array<std::uint64_t, 4> chains{};
               for (; turn < end; ++turn) {
                 for (std::uint64_t& x : chains) {
                   x = (x ^ x >> 7) + turn;
                   asm volatile("" : "+r"(x));  // It is neither dropped nor vectorised.
                 }
               }
             }) /
         steps_a_turn;

  const std::size_t half = block.size() / 2;
  byte = best_seconds_each(block.size(),
                           [&] { parallel_copy<std::uint8_t>(block.first(half), &block[half]); });

  std::atomic<std::uint64_t> total = 0;
  miss = seconds_each_shared(threads << 20, [&](std::uint64_t i, std::uint64_t end) {
    std::uint64_t sum = 0;
    for (; i < end; ++i) sum += block[(i * 0x9E3779B97F4A7C15 >> 32) & (half - 1)];
    total += sum;
  });
}

/// Each thread is kept a moment, or the first would finish the loop alone.
double measure_meeting() {
  constexpr double moment = 2e-5;
  constexpr int meetings = 100;
  const auto meet = [] {
    tbb::parallel_for(0, tbb::this_task_arena::max_concurrency(), [](int /*thread*/) {
      for (const double end = now_seconds() + moment; now_seconds() < end;) continue;
    });
  };
  const double each = best_seconds_each(meetings, [&] {
    for (int i = 0; i < meetings; ++i) meet();
  });
  return each - moment;
}

void measure_host(Rates& rates) {
  List<std::uint8_t> block(
      std::bit_floor(std::min<std::uint64_t>(512 << 20, free_host_bytes() / 2)), 1);
  tbb::task_arena(1).execute(
      [&] { measure_threads(block, rates.lone_step, rates.lone_byte, rates.lone_miss); });
  measure_threads(block, rates.host_step, rates.host_byte, rates.host_miss);
  rates.meeting = measure_meeting();
}

void measure_kernels(Device& device, Rates& rates) {
  const std::uint64_t group = std::min<std::uint64_t>(device.max_group_size("chase"), 256);
  const std::uint64_t items = 8 * group * device.info().compute_units;
  const Range full = Range(items).in_groups_of(group);
  const auto out = device.allocate<std::uint32_t>("out", items);
  const auto time = [&](std::uint64_t count, const char* kernel, const Range& range,
                        auto... arguments) {
    return best_seconds_each(count, [&] {
      device.launch(kernel, range, arguments...);
      device.finish();
    });
  };
  constexpr std::uint64_t turns = 1 << 14;
  const std::uint64_t pair =
      std::min(device.max_group_size("exchange"), 2 * device.group_multiple("exchange"));
  rates.exchange = time(4 * turns, "exchange", Range(pair).in_groups_of(pair), 4 * turns, out,
                        Local<std::uint32_t>(2 * pair));

  List<std::uint32_t> order(4 << 20);
  std::iota(order.begin(), order.end(), 0);
  Random random(1);
  for (std::size_t i = 1; i < order.size(); ++i) std::swap(order[i], order[random.next() % i]);
  const auto next = device.upload("next", order);
  rates.gather = time(items * 1024, "chase", full, 1024, next, out);
  rates.load_wait = time(turns, "chase", 1, turns, next, out);

  rates.round_trip = best_seconds_each(100, [&] {
    std::array<std::uint32_t, 1> word{};
    for (int i = 0; i < 100; ++i) {
      device.launch("chase", 1, 0, next, out);
      out.read(word);
    }
  });
}

}  // namespace

Rates measure_rates(const ocl::Hardware* hardware, const Settings& settings) {
  Rates rates;
  measure_host(rates);
  if (hardware == nullptr) return rates;
  static_cast<Ceilings&>(rates) = measure_ceilings(*hardware, settings);
  Device device =
      ocl::open_device(*hardware, ocl::find_kernel_source("puzzler_rates.cl", settings));
  measure_kernels(device, rates);
  rates.gpu = hardware->info.name;
  return rates;
}

}  // namespace puzzler
