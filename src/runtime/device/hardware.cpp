#include "runtime/device/hardware.hpp"

#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>

#include "base/text.hpp"
#include "driver/limits.hpp"
#include "layer/layer.hpp"
#include "puzzler/log.hpp"

namespace puzzler::ocl {
namespace {

/// A CPU driver starts its threads as it is first asked for devices, and keeps a whole group's
/// private arrays on one thread's stack. The usual 8 MiB is less than a GPU allows.
class DeepStacks {
 public:
  DeepStacks() {
    pthread_getattr_default_np(&attributes_);
    pthread_attr_getstacksize(&attributes_, &usual_bytes_);
    // Untouched stack costs nothing, except against these limits.
    if (is_unlimited(RLIMIT_AS) && is_unlimited(RLIMIT_DATA))
      set(std::max(usual_bytes_, std::size_t{128} << 20));
  }
  DeepStacks(const DeepStacks&) = delete;
  DeepStacks& operator=(const DeepStacks&) = delete;
  ~DeepStacks() {
    set(usual_bytes_);
    pthread_attr_destroy(&attributes_);
  }

 private:
  static bool is_unlimited(int resource) {
    rlimit limit{};
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
  }

  void set(std::size_t bytes) {
    pthread_attr_setstacksize(&attributes_, bytes);
    pthread_setattr_default_np(&attributes_);
  }

  pthread_attr_t attributes_{};
  std::size_t usual_bytes_ = 0;
};

std::string ask_text(cl_device_id device, cl_device_info name) {
  return std::string(trim(ask<std::string>(device, name)));
}

/// All but the sizes in `info`, which follow the user's limits.
Hardware describe(cl_device_id id) {
  const auto type = ask<cl_device_type>(id, CL_DEVICE_TYPE);
  Hardware hardware{};
  hardware.id = id;
  hardware.limits = limits_of(id);
  hardware.is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0;  // Oclgrind claims every type.
  hardware.info.name = hardware.limits.label;
  hardware.info.vendor = ask_text(id, CL_DEVICE_VENDOR);
  hardware.info.extensions = ask_text(id, CL_DEVICE_EXTENSIONS);
  hardware.info.is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0 && !hardware.is_cpu;
  hardware.info.compute_units = std::max(1U, ask<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS));
  hardware.platform = platform_name(id);
  hardware.is_pocl = hardware.platform == pocl_name;
  hardware.is_oclgrind = hardware.platform == oclgrind_name;
  hardware.driver = ask_text(id, CL_DRIVER_VERSION);
  hardware.language = ask_text(id, CL_DEVICE_OPENCL_C_VERSION);
  if (hardware.info.extensions.find("cl_nv_device_attribute_query") != std::string::npos) {
    hardware.info.nvidia_sm = 10 * ask<cl_uint>(id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                              ask<cl_uint>(id, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
  }
  hardware.clock_mhz = ask<cl_uint>(id, CL_DEVICE_MAX_CLOCK_FREQUENCY);
  hardware.address_bits = ask<cl_uint>(id, CL_DEVICE_ADDRESS_BITS);
  return hardware;
}

std::vector<cl_platform_id> find_platforms() {
  cl_uint count = 0;
  // CUDA's loader cuts this list up where it lies, which would hide drivers from a child process.
  char* const drivers = std::getenv("OCL_ICD_FILENAMES");
  const std::string whole = drivers != nullptr ? drivers : "";
  const cl_int status = clGetPlatformIDs(0, nullptr, &count);
  if (drivers != nullptr && whole != drivers) std::ranges::copy(whole, drivers);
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

std::vector<Hardware> describe_all() {
  const DeepStacks stacks;
  const layer::Unwatched unwatched;  // It explains its own failures.
  std::vector<Hardware> found;
  const std::vector<cl_platform_id> platforms = find_platforms();
  for (std::size_t p = 0; p < platforms.size(); ++p) {
    const std::vector<cl_device_id> devices = find_devices(platforms[p]);
    for (std::size_t d = 0; d < devices.size(); ++d) {
      found.push_back(describe(devices[d]));
      found.back().platform_index = p;
      found.back().device_index = d;
      found.back().limits.label = found.back().label();
    }
  }
  return found;
}

}  // namespace

bool Hardware::is_too_old() const {
  return language.starts_with("OpenCL C 1.0") || language.starts_with("OpenCL C 1.1");
}

std::string Hardware::index() const { return fmt::format("{}:{}", platform_index, device_index); }
std::string Hardware::label() const { return fmt::format("{} ({})", info.name, index()); }

std::string_view Hardware::type() const {
  if (info.is_gpu) return "GPU";
  return is_cpu ? "CPU" : "accelerator";
}

std::vector<Hardware> find_hardware(const Limits& limits) {
  // Each solve on a ladder comes here, and a driver may answer by asking the device. Never
  // destroyed, since a thread may be opening a device as the process ends.
  static const auto* const known = new std::vector<Hardware>(describe_all());
  std::vector<Hardware> found = *known;
  for (Hardware& hardware : found) {
    hardware.limits = hardware.limits.within(limits);
    hardware.info.global_bytes = hardware.limits.global_bytes;
    hardware.info.max_buffer_bytes = hardware.limits.max_buffer_bytes;
    hardware.info.local_bytes = hardware.limits.local_bytes;
    hardware.info.constant_bytes = hardware.limits.constant_bytes;
  }
  return found;
}

}  // namespace puzzler::ocl
