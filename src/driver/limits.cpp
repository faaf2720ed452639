#include "driver/limits.hpp"

#include "base/text.hpp"

namespace puzzler::ocl {
namespace {

// OpenCL has no query for these. GPUs count groups in 31, 16 and 16 bits, and PoCL dies at 2^32
// groups. Ids stay within 32 bits on every device, since most kernels keep them in a uint.
check::LaunchLimits launch_limits(bool is_cpu) {
  constexpr std::uint64_t wide = 0x7fffffff;
  const std::uint64_t narrow = is_cpu ? wide : 0xffff;
  return {.items_per_side = 0xffffffff, .groups_per_side = {wide, narrow, narrow}, .groups = wide};
}

}  // namespace

check::Device limits_of(cl_device_id device) {
  const auto sides = ask<std::vector<std::size_t>>(device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  return {.label = std::string(trim(ask<std::string>(device, CL_DEVICE_NAME))),
          .max_buffer_bytes = ask<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
          .global_bytes = ask<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE),
          .local_bytes = ask<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE),
          .constant_bytes = ask<cl_ulong>(device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
          .max_constant_arguments = ask<cl_uint>(device, CL_DEVICE_MAX_CONSTANT_ARGS),
          .max_group_size = ask<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
          .max_group_sides = {sides.at(0), sides.at(1), sides.at(2)},
          .launch = launch_limits(
              (ask<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0)};
}

check::Kernel limits_of(cl_kernel kernel, std::string name, cl_device_id device) {
  check::Kernel limits{std::move(name),
                       ask<std::size_t>(kernel, device, CL_KERNEL_WORK_GROUP_SIZE)};
  const auto sides =
      ask<std::array<std::size_t, 3>>(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  if (sides[0] != 0) limits.required_group = {sides[0], sides[1], sides[2]};
  return limits;
}

std::string platform_name(cl_device_id device) {
  return query<std::string>("clGetPlatformInfo", clGetPlatformInfo,
                            ask<cl_platform_id>(device, CL_DEVICE_PLATFORM), CL_PLATFORM_NAME);
}

}  // namespace puzzler::ocl
