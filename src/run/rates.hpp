// What this machine takes over each kind of work, and so over an engine's.
#pragma once

#include "puzzler/work.hpp"
#include "runtime/device/hardware.hpp"

namespace puzzler {

/// Seconds for one of each, when the device is full of them.
struct Ceilings {
  double bus_byte = 0;     ///< From pinned memory to the device.
  double device_byte = 0;  ///< Read or written.
  double instruction = 0;  ///< A multiply-add of floats.
  double local_load = 0;
  double atomic = 0;  ///< On one address.
  double launch = 0;  ///< Of an empty kernel, in a queue of them.
  double compute_units = 0;
};

/// Seconds for one of each, when many are done.
struct Rates : Ceilings {
  double gather = 0;      ///< A random load from 16 MiB, with the device full.
  double load_wait = 0;   ///< The same, when each needs the one before.
  double exchange = 0;    ///< Between the items of a group, through local memory and a barrier.
  double round_trip = 0;  ///< A launch, and a download of one word.
  double opening = 0;     ///< Loading the drivers, making a context, and closing it again.
  std::string gpu{};      ///< The name of the one that was measured, or "".

  // With all the threads at work, and with one.
  double host_step = 0, lone_step = 0;  ///< A simple instruction.
  double host_byte = 0, lone_byte = 0;  ///< Read or written.
  double host_miss = 0, lone_miss = 0;  ///< A random load from main memory.
  double meeting = 0;                   ///< A parallel loop that reaches every thread.
};

/// Those that were kept, or else typical ones. Without `gpu`, it is the one that was measured, or a
/// large one; so no driver need be loaded to learn that a job is too small for any.
Rates known_rates(const std::string& cache_folder, const ocl::Hardware* gpu = nullptr);
/// Throws if the cache cannot be written.
void keep_rates(const std::string& cache_folder, const Rates& rates);

double seconds_on_host(const HostWork& work, const Rates& rates, int threads);
double seconds_on_gpu(const DeviceWork& work, const Rates& rates, int threads);
/// This is only a rough guide, for deciding what there is time to check.
double seconds_on_cpu_device(const DeviceWork& work, const Rates& rates, int threads);

}  // namespace puzzler
