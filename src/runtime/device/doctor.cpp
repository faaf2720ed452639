#include "runtime/device/doctor.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/text.hpp"
#include "host/machine.hpp"
#include "runtime/device/runtime.hpp"

namespace puzzler::ocl {
namespace {

constexpr const char* nvidia_library = "libnvidia-opencl.so.1";

bool nvidia_is_registered() {
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(vendors_folder(), no_folder)) {
    std::string library;
    std::getline(std::ifstream(entry.path()), library);
    if (entry.path().extension() == ".icd" && library.find("nvidia") != std::string::npos)
      return true;
  }
  return false;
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

void run_self_test(const Hardware& hardware) {
  Device device = open_device(hardware, find_kernel_source("doctor.cl"));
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
  if (std::any_of(devices.begin(), devices.end(),
                  [](const Hardware& h) { return h.info.is_gpu; })) {
    return {};
  }
  std::vector<Diagnosis> found;
  if (devices.empty()) {
    found.push_back(
        {fmt::format("No OpenCL platform offers a device; drivers are looked for in {}. "
                     "The .ref, .tbb and .opt engines still work.",
                     shell_word(vendors_folder())),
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
         "driver: NVIDIA's own, intel-opencl-icd, or rocm-opencl-icd for AMD.",
         false});
  }
  return found;
}

}  // namespace puzzler::ocl
