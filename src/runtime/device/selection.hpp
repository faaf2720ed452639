// What PUZZLER_DEVICE means.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "host/settings.hpp"
#include "runtime/device/hardware.hpp"

namespace puzzler::ocl {

struct DeviceChoice {
  enum Kind { automatic, cpu, gpu, gpus, listed } kind;
  std::vector<std::pair<std::size_t, std::size_t>> indices{};
};

/// Loads no driver, unless it must list the devices in an error.
DeviceChoice parse_device_choice(std::string_view text);

/// The devices that the settings choose: at least one. A missing device is an error.
std::vector<Hardware> select_hardware(const Settings& settings);

/// One indented line for each device, each after a newline, to end an error with.
std::string list_devices(const std::vector<Hardware>& devices);

}  // namespace puzzler::ocl
