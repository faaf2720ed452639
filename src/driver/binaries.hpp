// A program as its driver would save it.
#pragma once

#include <vector>

#include "driver/api.hpp"

namespace puzzler::ocl {

/// Empty if the driver will not give one.
std::vector<std::uint8_t> binary_of(cl_program program, cl_device_id device);

/// Built, or null if the driver will not take the binary.
ProgramHandle build_binary(cl_context context, cl_device_id device,
                           const std::vector<std::uint8_t>& binary, const std::string& options);

std::vector<cl_device_id> devices_of(cl_program program);

}  // namespace puzzler::ocl
