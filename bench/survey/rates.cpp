#include "bench/survey/rates.hpp"

#include <atomic>
#include <numeric>

#include "bench/harness.hpp"
#include "puzzles/shared/groups.hpp"
#include "puzzles/shared/parallel.hpp"

namespace puzzler::bench {
namespace {

constexpr std::uint64_t block_bytes = 256 << 20;

void measure_host(Rates& rates) {
  const List<std::uint8_t> from(block_bytes, 1);
  List<std::uint8_t> to(block_bytes);
  rates.host_byte =
      best_seconds_each(2 * block_bytes, [&] { parallel_copy<std::uint8_t>(from, to.data()); });

  constexpr std::uint64_t loads = 1 << 24;
  std::atomic<std::uint64_t> total = 0;
  rates.host_miss = best_seconds_each(loads, [&] {
    for_pieces(loads, 1 << 16, [&](std::uint64_t first, std::uint64_t end) {
      std::uint64_t sum = 0;
      for (; first < end; ++first) sum += from[(first * 0x9E3779B97F4A7C15 >> 32) % block_bytes];
      total += sum;
    });
  });
}

void measure_kernels(Device& device, Rates& rates) {
  const std::uint64_t group = group_size(device, "chase", 256);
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
  const std::uint64_t pair = group_size(device, "exchange", 2 * device.group_multiple("exchange"));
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

Rates measure_rates() {
  const ocl::Hardware hardware = ocl::select_hardware().front();
  Rates rates{};
  static_cast<Ceilings&>(rates) = measure_ceilings(hardware);
  Device device = ocl::open_device(hardware, ocl::find_kernel_source("rates.cl"));
  measure_host(rates);
  measure_kernels(device, rates);
  return rates;
}

}  // namespace puzzler::bench
