// Finding out whether OpenCL works here, and if not, why.
#pragma once

#include <string>
#include <vector>

#include "host/settings.hpp"
#include "runtime/device/hardware.hpp"

namespace puzzler::ocl {

/// Where the loader looks for drivers.
std::string vendors_folder();

/// What about this process may keep a driver from offering a device, as sentences that each have a
/// space before them.
std::string likely_obstacles();

/// Builds and runs a small kernel, and throws unless its answer is right.
void run_self_test(const Hardware& hardware, const Settings& settings);

struct Diagnosis {
  std::string problem;
  std::string fix;
  bool is_fault;  ///< Otherwise it is only worth knowing.
};

/// What is wrong with a machine that offers `devices`.
std::vector<Diagnosis> diagnose(const std::vector<Hardware>& devices);

}  // namespace puzzler::ocl
