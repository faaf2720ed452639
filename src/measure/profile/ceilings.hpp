// What a device can do at best, by measurement.
#pragma once

#include "host/settings.hpp"
#include "run/rates.hpp"

namespace puzzler {

/// The least time of several runs, over `count`.
double best_seconds_each(std::uint64_t count, const std::function<void()>& work);

/// It takes under a second, once its kernels are built.
Ceilings measure_ceilings(const ocl::Hardware& hardware, const Settings& settings);
/// From the cache, if they have been measured on this machine with this driver.
Ceilings ceilings_of(const ocl::Hardware& hardware, const Settings& settings);

}  // namespace puzzler
