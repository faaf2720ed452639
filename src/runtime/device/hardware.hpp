// The OpenCL devices of this machine, and their limits.
#pragma once

#include <string>
#include <vector>

#include "driver/api.hpp"
#include "puzzler/opencl.hpp"
#include "runtime/launch/split_plan.hpp"

namespace puzzler::ocl {

/// Limits are as lowered by PUZZLER_LIMITS, unless named real.
struct Hardware {
  cl_device_id id;
  std::size_t platform_index;
  std::size_t device_index;
  DeviceInfo info;
  std::string platform;
  std::string driver;
  std::string language;
  bool is_cpu;
  bool is_pocl;

  std::uint32_t clock_mhz;
  std::uint32_t address_bits;
  std::uint64_t max_constant_arguments;
  std::uint64_t alignment_bytes;
  std::uint64_t real_max_buffer_bytes;
  std::uint64_t max_group_size;
  Sides max_group_sides;
  LaunchLimits launch;

  /// "1:0", as PUZZLER_DEVICE spells it.
  [[nodiscard]] std::string index() const;
  /// "NVIDIA H100 (1:0)"
  [[nodiscard]] std::string label() const;
  /// "GPU", "CPU" or "accelerator".
  [[nodiscard]] std::string_view type() const;
};

/// Loads the drivers, which may take a good part of a second. Empty if there are none.
std::vector<Hardware> find_hardware();

}  // namespace puzzler::ocl
