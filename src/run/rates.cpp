#include "run/rates.hpp"

#include <tbb/info.h>

#include <algorithm>
#include <cmath>

#include "base/cache.hpp"
#include "host/machine.hpp"
#include "puzzler/log.hpp"
#include "puzzler/version.hpp"

namespace puzzler {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Rates, bus_byte, device_byte, instruction, local_load, atomic,
                                   launch, compute_units, gather, load_wait, exchange, round_trip,
                                   opening, gpu, host_step, lone_step, host_byte, lone_byte,
                                   host_miss, lone_miss, meeting)

namespace {

std::filesystem::path rates_file(const std::string& cache_folder) {
  return entry_path(cache_folder,
                    fmt::format("{} {} {}", version, cpu_name(), tbb::info::default_concurrency()),
                    "rates");
}

/// A recent server's. Threads do not quite multiply a core's speed, and they share the memory.
void assume_host(Rates& rates) {
  const double threads = tbb::info::default_concurrency();
  rates.lone_step = 1.2e-10;
  rates.lone_byte = 6e-11;
  rates.lone_miss = 5e-9;
  rates.host_step = rates.lone_step / std::max(1.0, 0.9 * threads);
  rates.host_byte = std::max(rates.lone_byte / threads, 8e-12);
  rates.host_miss = rates.lone_miss / threads;
  rates.meeting = 5e-6 * std::sqrt(threads);
}

/// An H100's rates, slowed in proportion for a GPU that has fewer or slower lanes.
void assume_gpu(Rates& rates, const ocl::Hardware* gpu) {
  constexpr double h100_lanes_a_second = 3.3e13;
  double slower = 1;
  if (gpu != nullptr) {
    const std::string& vendor = gpu->info.vendor;
    const double lanes = gpu->info.nvidia_sm > 0 ? 128 : vendor.starts_with("Intel") ? 8 : 64;
    const double hertz = 1e6 * (gpu->clock_mhz > 0 ? gpu->clock_mhz : 1000);
    slower = std::max(1.0, h100_lanes_a_second / (lanes * gpu->info.compute_units * hertz));
  }
  rates.instruction = slower / h100_lanes_a_second;
  rates.device_byte = 3.4e-13 * slower;
  rates.gather = 7.4e-12 * slower;
  rates.bus_byte = 1.8e-11 * std::min(slower, 4.0);
  rates.launch = 5e-6;
  rates.round_trip = 1.7e-5;
  rates.load_wait = 1.5e-7;
  rates.exchange = 2.1e-8;
  rates.opening = 0.33;
}

Rates kept_or_typical(const std::string& cache_folder) {
  try {
    if (!cache_folder.empty()) return load_entry(rates_file(cache_folder));
  } catch (const std::exception&) {
    log_line(LogLevel::verbose, "assuming typical rates; `puzzler doctor` measures this machine's");
  }
  Rates rates;
  assume_host(rates);
  return rates;
}

double simd_lanes() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512bw")) return 16;
  if (__builtin_cpu_supports("avx2")) return 8;
#endif
  return 4;
}

double shared_seconds(const HostWork& work, const Rates& rates, int threads) {
  // A core starts only about two thirds as many SIMD instructions as others.
  const double steps = work.steps + 1.5 * work.lane_steps / simd_lanes();
  return steps * std::max(rates.lone_step / threads, rates.host_step) +
         work.bytes * std::max(rates.lone_byte / threads, rates.host_byte) +
         work.misses * std::max(rates.lone_miss / threads, rates.host_miss);
}

}  // namespace

Rates known_rates(const std::string& cache_folder, const ocl::Hardware* gpu) {
  static std::pair<std::string, std::optional<Rates>> loaded;
  if (!loaded.second || loaded.first != cache_folder)
    loaded = {cache_folder, kept_or_typical(cache_folder)};
  Rates rates = *loaded.second;
  if (rates.gpu.empty() || (gpu != nullptr && gpu->info.name != rates.gpu)) assume_gpu(rates, gpu);
  return rates;
}

void keep_rates(const std::string& cache_folder, const Rates& rates) {
  store_entry(rates_file(cache_folder), rates);
}

double seconds_on_host(const HostWork& work, const Rates& rates, int threads) {
  const double share = std::min(1.0, 1.0 * threads / tbb::info::default_concurrency());
  const double together =
      shared_seconds(work, rates, threads) + work.meetings * rates.meeting * std::sqrt(share);
  // A small job is done before the other threads wake.
  return work.serial_steps * rates.lone_step + std::min(shared_seconds(work, rates, 1), together);
}

double seconds_on_gpu(const DeviceWork& work, const Rates& rates, int threads) {
  // The host copies each byte to or from pinned memory while the bus carries the one before.
  const double transfers = std::max(work.bus_bytes * rates.bus_byte,
                                    shared_seconds({.bytes = 2 * work.bus_bytes}, rates, threads));
  return seconds_on_host(work.host, rates, threads) + transfers + work.launches * rates.launch +
         work.round_trips * rates.round_trip + work.bytes * rates.device_byte +
         work.steps * rates.instruction + work.gathers * rates.gather +
         work.waits * rates.load_wait + work.barriers * rates.exchange;
}

double seconds_on_cpu_device(const DeviceWork& work, const Rates& rates, int threads) {
  constexpr double command_seconds = 3e-5;
  const HostWork kernels{
      .steps = work.steps, .bytes = work.bytes + 2 * work.bus_bytes, .misses = work.gathers};
  return seconds_on_host(work.host, rates, threads) + shared_seconds(kernels, rates, threads) +
         (work.launches + work.round_trips) * command_seconds;
}

}  // namespace puzzler
