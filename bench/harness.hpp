// What the benchmark programs share. Those that use OpenCL run on the device named by
// PUZZLER_DEVICE.
#pragma once

#include <cstdlib>
#include <functional>

#include "core/errors.hpp"
#include "core/settings.hpp"
#include "ocl/runtime.hpp"
#include "ocl/selection.hpp"

namespace puzzler::bench {

inline double seconds_of(const std::function<void()>& work) {
  const double start = now_seconds();
  work();
  return now_seconds() - start;
}

inline int run(const std::function<void(const ocl::Hardware&, Device&)>& body) {
  try {
    const char* const choice = std::getenv("PUZZLER_DEVICE");
    configure({.device = choice == nullptr ? "auto" : choice});
    const ocl::Hardware hardware = ocl::select_hardware().front();
    fmt::print("{}, {} {}\n", hardware.label(), hardware.platform, hardware.driver);
    Device device = ocl::open_device(hardware, ocl::find_kernel_source("bench.cl"));
    body(hardware, device);
    return 0;
  } catch (...) {
    fmt::print(stderr, "{}\n", current_error().what());
    return 1;
  }
}

}  // namespace puzzler::bench
