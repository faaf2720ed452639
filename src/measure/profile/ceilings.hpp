// What a device can do at best, by measurement.
#pragma once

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

/// The least time of several runs, over `count`.
double best_seconds_each(std::uint64_t count, const std::function<void()>& work);

/// It takes under a second, once its kernels are built.
Ceilings measure_ceilings(const ocl::Hardware& hardware);
/// From the cache, if they have been measured on this machine with this driver.
Ceilings ceilings_of(const ocl::Hardware& hardware);

}  // namespace puzzler
