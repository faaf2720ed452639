#include "runtime/device/doctor.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>

#include "base/text.hpp"
#include "host/machine.hpp"
#include "runtime/device/runtime.hpp"

namespace puzzler::ocl {
namespace {

constexpr const char* nvidia_library = "libnvidia-opencl.so.1";

/// Each ICD file, and the library that it names.
std::map<std::string, std::string> registered_drivers() {
  std::map<std::string, std::string> drivers;
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(vendors_folder(), no_folder)) {
    std::string library;
    std::getline(std::ifstream(entry.path()), library);
    if (entry.path().extension() == ".icd") drivers[entry.path()] = trim(library);
  }
  return drivers;
}

bool nvidia_is_registered() {
  return std::ranges::any_of(registered_drivers(), [](const auto& driver) {
    return driver.second.find("nvidia") != std::string::npos;
  });
}

/// The loader passes over these without a word. Old files are common, so they are only noted.
std::vector<Diagnosis> drivers_that_do_not_load() {
  std::vector<Diagnosis> found;
  for (const auto& [file, library] : registered_drivers()) {
    if (dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL) != nullptr) continue;
    const std::string reason = dlerror();
    const bool needs_tbb = reason.find("tbb") != std::string::npos;
    found.push_back({fmt::format("The driver that {} names does not load: {}", file, reason),
                     needs_tbb ? "It needs a newer TBB than puzzler has loaded: put the folder of "
                                 "its own libtbb.so.12 first in LD_LIBRARY_PATH."
                               : "Install the driver again, or remove that file.",
                     false});
  }
  return found;
}

Diagnosis diagnose_nvidia() {
  if (nvidia_is_registered()) {
    return {"NVIDIA's OpenCL driver is installed and registered, but it offers no GPU.",
            "Check that `nvidia-smi` lists one and that CUDA_VISIBLE_DEVICES does not hide it. "
            "Start a container with `--gpus all`; reboot after a driver upgrade.",
            true};
  }
  const std::string folder = shell_word(vendors_folder());
  return {fmt::format("NVIDIA's library {} is present, but no ICD file in {} names it, so the GPU "
                      "is hidden. This is common in cloud containers.",
                      nvidia_library, folder),
          fmt::format("sudo mkdir -p {0} && echo {1} | sudo tee {0}/nvidia.icd", folder,
                      nvidia_library),
          true};
}

}  // namespace

std::string vendors_folder() {
  const std::string chosen = variable("OCL_ICD_VENDORS");
  return chosen.empty() ? "/etc/OpenCL/vendors" : chosen;
}

std::string likely_obstacles() {
  std::string text = advice_on_address_space();
  std::filesystem::path cache = std::filesystem::absolute(variable("POCL_CACHE_DIR") + "/.");
  std::error_code unknown;
  while (!std::filesystem::exists(cache, unknown) && cache.has_relative_path())
    cache = cache.parent_path();
  if (!variable("POCL_CACHE_DIR").empty() &&
      (!std::filesystem::is_directory(cache, unknown) || access(cache.c_str(), W_OK) != 0)) {
    text += fmt::format(" PoCL offers none if it cannot write to POCL_CACHE_DIR, which is {}.",
                        quote(variable("POCL_CACHE_DIR")));
  }
  return text;
}

void run_self_test(const Hardware& hardware, const Settings& settings) {
  if (hardware.is_too_old())
    fail(ErrorKind::device, "it is too old: it has {}, and puzzler needs 1.2", hardware.language);
  Device device = open_device(hardware, find_kernel_source("doctor.cl", settings));
  const std::uint64_t group = std::min<std::uint64_t>(64, device.max_group_size("self_test"));
  List<std::uint32_t> values(4 * group);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = 2654435761U * (i + 1);

  const auto squares = device.allocate<std::uint64_t>("squares", values.size());
  device.launch("self_test", Range(values.size()).in_groups_of(group),
                device.upload("values", values), Local<std::uint32_t>(group), squares);
  const List<std::uint64_t> got = squares.download();
  for (std::size_t i = 0; i < got.size(); ++i) {
    const std::uint64_t value = values[i / group * group + group - 1 - i % group];
    if (got[i] != value * value) {
      fail(ErrorKind::mismatch, "the test kernel gave {} for item {}, not {}", got[i], i,
           value * value);
    }
  }
}

std::vector<Diagnosis> diagnose(const std::vector<Hardware>& devices) {
  std::vector<Diagnosis> found = drivers_that_do_not_load();
  if (std::ranges::any_of(devices, [](const Hardware& h) { return h.info.is_gpu; })) return found;
  if (devices.empty()) {
    found.push_back(
        {fmt::format("No OpenCL platform offers a device; drivers are looked for in {}. "
                     "The .ref, .tbb and .opt engines still work.{}",
                     shell_word(vendors_folder()), likely_obstacles()),
         "Install your GPU's driver, or for the CPU: sudo apt install pocl-opencl-icd. "
         "If PoCL is installed, check POCL_DEVICES, and that its cache folder "
         "(POCL_CACHE_DIR, or ~/.cache) is writable.",
         true});
  }
  if (dlopen(nvidia_library, RTLD_LAZY | RTLD_LOCAL) != nullptr) {
    found.push_back(diagnose_nvidia());
  } else if (!devices.empty()) {
    found.push_back(
        {"There is only a CPU device. Kernels run, but their times say little about a GPU.",
         "None is needed on a machine without a GPU. Otherwise install its OpenCL "
         "driver: NVIDIA's own, the package intel-opencl-icd, or for AMD the OpenCL runtime of "
         "ROCm, from AMD's own repository.",
         false});
  }
  return found;
}

}  // namespace puzzler::ocl
