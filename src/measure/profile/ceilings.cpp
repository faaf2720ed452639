#include "measure/profile/ceilings.hpp"

#include "base/cache.hpp"
#include "base/numbers.hpp"
#include "driver/limits.hpp"
#include "host/machine.hpp"
#include "puzzler/log.hpp"
#include "puzzler/version.hpp"
#include "runtime/device/runtime.hpp"
#include "runtime/memory/allocation.hpp"
#include "runtime/memory/transfer.hpp"

namespace puzzler {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ceilings, bus_byte, device_byte, instruction, local_load, atomic,
                                   launch, compute_units)

namespace {

constexpr std::uint64_t chains = 8;

/// `work(turns)` queues `each` things for every turn. There are enough turns to take 10 ms.
double seconds_each(Device& device, std::uint64_t each, std::uint32_t turns,
                    const std::function<void(std::uint32_t)>& work) {
  const auto run = [&] {
    work(turns);
    device.finish();
  };
  run();
  for (double start = now_seconds(); turns < 1 << 24; start = now_seconds(), turns *= 2) {
    run();
    if (now_seconds() > start + 0.01) break;
  }
  return best_seconds_each(each * turns, run);
}

void measure_memory(Device& device, Ceilings& ceilings) {
  const DeviceInfo& info = device.info();
  const std::uint64_t bytes =
      std::bit_floor(std::min({std::uint64_t{info.is_gpu ? 256U : 64U} << 20, info.max_buffer_bytes,
                               device.free_bytes() / 4}));
  const auto from = device.zeroes<std::uint32_t>("from", bytes / 4);
  const auto to = device.allocate<std::uint32_t>("to", bytes / 4);
  ceilings.device_byte = seconds_each(device, 2 * bytes, 1, [&](std::uint32_t turns) {
    while (turns-- > 0) {
      if (info.is_gpu) {
        to.copy_from(from, 0, {0, bytes / 4});
      } else {
        device.launch("stream", bytes / 16, from, to);  // A CPU's driver copies on one core.
      }
    }
  });

  ocl::Allocation& memory = detail::allocation_of(to);
  const std::span pinned =
      memory.context().staging.acquire(0, std::min<std::uint64_t>(bytes, 16 << 20)).host;
  // As in a real upload, this leaves it in no core's cache, from which the bus would read slowly.
  parallel_copy<std::byte>(List<std::byte>(pinned.size(), std::byte{}), pinned.data());
  ceilings.bus_byte = seconds_each(device, pinned.size(), 1, [&](std::uint32_t turns) {
    while (turns-- > 0) ocl::enqueue_write(memory.context().queue, memory, 0, pinned, false, {});
  });
}

void measure_kernels(Device& device, std::uint64_t lanes, Ceilings& ceilings) {
  const std::uint64_t group = std::min<std::uint64_t>(
      {256, device.max_group_size("local_loads"), device.info().local_bytes / (8 * chains)});
  const std::uint64_t items = 8 * group * device.info().compute_units;
  const Range full = Range(items).in_groups_of(group);
  const auto reals = device.zeroes<float>("reals", items * lanes);
  const auto out = device.zeroes<std::uint32_t>("out", items);
  ceilings.instruction = seconds_each(
      device, items * chains * lanes, 256,
      [&](std::uint32_t turns) { device.launch("arithmetic", full, turns, 0.5F, reals); });
  ceilings.local_load = seconds_each(device, items * chains, 64, [&](std::uint32_t turns) {
    device.launch("local_loads", full, turns, out, Local<std::uint32_t>(chains * group));
  });
  ceilings.atomic = seconds_each(device, items, 1, [&](std::uint32_t turns) {
    device.launch("one_address", full, turns, 0, out);
  });
  ceilings.launch = seconds_each(device, 1, 256, [&](std::uint32_t turns) {
    while (turns-- > 0) device.launch("one_address", Range(group).in_groups_of(group), 0, 0, out);
  });
}

}  // namespace

double best_seconds_each(std::uint64_t count, const std::function<void()>& work) {
  double least = INFINITY;
  for (int run = 0; run < 5; ++run) {
    const double start = now_seconds();
    work();
    least = std::min(least, now_seconds() - start);
  }
  return least / static_cast<double>(count);
}

Ceilings measure_ceilings(const ocl::Hardware& hardware, const Settings& settings) {
  const auto lanes = ocl::ask<cl_uint>(hardware.id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
  ocl::KernelSource source = ocl::find_kernel_source("puzzler_ceilings.cl", settings);
  source.options = fmt::format("-cl-mad-enable -DCHAINS={} -DREAL=float{}", chains,
                               lanes > 1 ? std::to_string(lanes) : "");
  Device device = ocl::open_device(hardware, source);
  Ceilings ceilings{.compute_units = static_cast<double>(hardware.info.compute_units)};
  measure_memory(device, ceilings);
  measure_kernels(device, lanes, ceilings);
  return ceilings;
}

Ceilings ceilings_of(const ocl::Hardware& hardware, const Settings& settings) {
  const std::string& folder = settings.cache_folder;
  const std::filesystem::path path =
      entry_path(folder,
                 fmt::format("{} {} {} {} {}", version, hardware.info.name,
                             hardware.info.compute_units, hardware.driver, cpu_name()),
                 "ceilings");
  try {
    if (!folder.empty()) return load_entry(path);
  } catch (const std::exception&) {
    log_line(LogLevel::info, "measuring what {} can do, once", hardware.info.name);
  }
  const Ceilings ceilings = measure_ceilings(hardware, settings);
  try {
    if (!folder.empty()) store_entry(path, ceilings);
  } catch (const std::exception& error) {
    log_line(LogLevel::verbose, "the ceilings are not cached: {}", error.what());
  }
  return ceilings;
}

}  // namespace puzzler
