// The OpenCL devices of this machine, and their limits.
#pragma once

#include <string>
#include <vector>

#include "check/records.hpp"
#include "driver/api.hpp"
#include "puzzler/opencl.hpp"

namespace puzzler::ocl {

using check::Sides;
using check::to_string;
using check::type_name;
using check::volume;

inline std::string to_string(Site site) { return check::Place{site.file, site.line}.text(); }

/// Limits are as lowered by PUZZLER_LIMITS.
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
  bool is_oclgrind;

  std::uint32_t clock_mhz;
  std::uint32_t address_bits;
  check::Device limits;

  /// Whether it has only OpenCL C 1.0 or 1.1, and so can run no engine.
  [[nodiscard]] bool is_too_old() const;
  /// "1:0", as PUZZLER_DEVICE spells it.
  [[nodiscard]] std::string index() const;
  /// "NVIDIA H100 (1:0)"
  [[nodiscard]] std::string label() const;
  /// "GPU", "CPU" or "accelerator".
  [[nodiscard]] std::string_view type() const;
};

/// Loads the drivers, which may take a good part of a second. Empty if there are none.
std::vector<Hardware> find_hardware(const Limits& limits = {});

}  // namespace puzzler::ocl
