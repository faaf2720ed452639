// Asks a driver for the limits that the checks need.
#pragma once

#include "check/records.hpp"
#include "driver/api.hpp"

namespace puzzler::ocl {

template <class T>
T ask(cl_device_id device, cl_device_info name) {
  return query<T>("clGetDeviceInfo", clGetDeviceInfo, device, name);
}

template <class T>
T ask(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name) {
  return query<T>("clGetKernelWorkGroupInfo", clGetKernelWorkGroupInfo, kernel, device, name);
}

/// Its label is its name.
check::Device limits_of(cl_device_id device);
check::Kernel limits_of(cl_kernel kernel, std::string name, cl_device_id device);

/// The names of the platforms whose habits are allowed for.
inline constexpr std::string_view pocl_name = "Portable Computing Language";
inline constexpr std::string_view oclgrind_name = "Oclgrind";
std::string platform_name(cl_device_id device);

}  // namespace puzzler::ocl
