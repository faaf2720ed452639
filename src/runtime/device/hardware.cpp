#include "runtime/device/hardware.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "host/settings.hpp"
#include "layer/oclgrind.hpp"
#include "puzzler/log.hpp"

namespace puzzler::ocl {
namespace {

template <class T>
T ask(cl_device_id device, cl_device_info name) {
  return query<T>("clGetDeviceInfo", clGetDeviceInfo, device, name);
}

std::string ask_text(cl_device_id device, cl_device_info name) {
  return std::string(trim(ask<std::string>(device, name)));
}

// OpenCL has no query for these. GPUs count groups in 31, 16 and 16 bits, and PoCL dies at 2^32
// groups. Ids stay within 32 bits on every device, since most kernels keep them in a uint.
LaunchLimits launch_limits(bool is_cpu, const Limits& limits) {
  constexpr std::uint64_t wide = 0x7fffffff;
  const std::uint64_t narrow =
      std::min<std::uint64_t>(is_cpu ? wide : 0xffff, limits.launch_groups);
  return {.items_per_side = 0xffffffff,
          .groups_per_side = {std::min(wide, limits.launch_groups), narrow, narrow},
          .groups = wide,
          .items = limits.launch_items};
}

Hardware describe(cl_platform_id platform, cl_device_id id) {
  const Limits& limits = settings().limits;
  const auto type = ask<cl_device_type>(id, CL_DEVICE_TYPE);
  const auto capped = [id](cl_device_info name, std::uint64_t limit) {
    return std::min<std::uint64_t>(ask<cl_ulong>(id, name), limit);
  };

  Hardware hardware{};
  hardware.id = id;
  hardware.is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0;  // Oclgrind claims every type.
  hardware.info = {
      .name = ask_text(id, CL_DEVICE_NAME),
      .vendor = ask_text(id, CL_DEVICE_VENDOR),
      .extensions = ask_text(id, CL_DEVICE_EXTENSIONS),
      .is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0 && !hardware.is_cpu,
      .compute_units = std::max(1U, ask<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS)),
      .global_bytes = capped(CL_DEVICE_GLOBAL_MEM_SIZE, limits.global_mem),
      .max_buffer_bytes =
          capped(CL_DEVICE_MAX_MEM_ALLOC_SIZE, std::min(limits.max_alloc, limits.global_mem)),
      .local_bytes = capped(CL_DEVICE_LOCAL_MEM_SIZE, limits.local_mem),
      .constant_bytes = capped(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, limits.constant_mem),
      .nvidia_sm = 0};
  hardware.platform =
      query<std::string>("clGetPlatformInfo", clGetPlatformInfo, platform, CL_PLATFORM_NAME);
  hardware.is_pocl = hardware.platform == "Portable Computing Language";
  hardware.driver = ask_text(id, CL_DRIVER_VERSION);
  hardware.language = ask_text(id, CL_DEVICE_OPENCL_C_VERSION);
  if (hardware.info.extensions.find("cl_nv_device_attribute_query") != std::string::npos) {
    hardware.info.nvidia_sm = 10 * ask<cl_uint>(id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                              ask<cl_uint>(id, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
  }
  hardware.clock_mhz = ask<cl_uint>(id, CL_DEVICE_MAX_CLOCK_FREQUENCY);
  hardware.address_bits = ask<cl_uint>(id, CL_DEVICE_ADDRESS_BITS);
  hardware.max_constant_arguments = ask<cl_uint>(id, CL_DEVICE_MAX_CONSTANT_ARGS);
  hardware.alignment_bytes = std::max(1U, ask<cl_uint>(id, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8);
  hardware.real_max_buffer_bytes = ask<cl_ulong>(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  hardware.max_group_size =
      std::min<std::uint64_t>({ask<std::size_t>(id, CL_DEVICE_MAX_WORK_GROUP_SIZE),
                               limits.work_group, limits.launch_items});
  const auto sides = ask<std::vector<std::size_t>>(id, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  for (std::size_t d = 0; d < 3; ++d) {
    hardware.max_group_sides[d] = std::min<std::uint64_t>(sides.at(d), hardware.max_group_size);
  }
  hardware.launch = launch_limits(hardware.is_cpu, limits);
  return hardware;
}

std::vector<cl_platform_id> find_platforms() {
  cl_uint count = 0;
  const cl_int status = clGetPlatformIDs(0, nullptr, &count);
  if (status == CL_PLATFORM_NOT_FOUND_KHR) return {};
  check(status, "clGetPlatformIDs");
  std::vector<cl_platform_id> platforms(count);
  if (count > 0) check(clGetPlatformIDs(count, platforms.data(), nullptr), "clGetPlatformIDs");
  return platforms;
}

std::vector<cl_device_id> find_devices(cl_platform_id platform) {
  cl_uint count = 0;
  const cl_int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
  if (status != CL_SUCCESS || count == 0) {
    // One broken driver must not hide the others.
    log_line(status == CL_DEVICE_NOT_FOUND ? LogLevel::verbose : LogLevel::error,
             "an OpenCL platform offers no device: clGetDeviceIDs gave {}", status_name(status));
    return {};
  }
  std::vector<cl_device_id> devices(count);
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr),
        "clGetDeviceIDs");
  return devices;
}

}  // namespace

std::string Hardware::index() const { return fmt::format("{}:{}", platform_index, device_index); }
std::string Hardware::label() const { return fmt::format("{} ({})", info.name, index()); }

std::string_view Hardware::type() const {
  if (info.is_gpu) return "GPU";
  return is_cpu ? "CPU" : "accelerator";
}

std::vector<Hardware> find_hardware() {
  if (settings().debug == DebugMode::deep) use_oclgrind();
  std::vector<Hardware> found;
  const std::vector<cl_platform_id> platforms = find_platforms();
  for (std::size_t p = 0; p < platforms.size(); ++p) {
    const std::vector<cl_device_id> devices = find_devices(platforms[p]);
    for (std::size_t d = 0; d < devices.size(); ++d) {
      found.push_back(describe(platforms[p], devices[d]));
      found.back().platform_index = p;
      found.back().device_index = d;
    }
  }
  return found;
}

}  // namespace puzzler::ocl
