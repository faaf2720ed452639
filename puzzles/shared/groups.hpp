// The size of a work-group, and of its local memory.
#pragma once

#include <algorithm>

#include "puzzler/opencl.hpp"

namespace puzzler {

/// The work-items that run in step on an NVIDIA GPU, and share its tensor cores' instructions.
inline constexpr std::uint64_t warp = 32;

/// As many items as are wanted on this type of device, or as many as the kernel may have.
inline std::uint64_t group_size(const Device& device, Name kernel, std::uint64_t on_gpu,
                                std::uint64_t on_cpu) {
  return std::min(device.info().is_gpu ? on_gpu : on_cpu, device.max_group_size(kernel));
}

inline std::uint64_t group_size(const Device& device, Name kernel, std::uint64_t wanted) {
  return group_size(device, kernel, wanted, wanted);
}

/// The local memory for a kernel's arguments, after a little for its own variables and the
/// driver's.
inline std::uint64_t local_room(const DeviceInfo& device) {
  return device.local_bytes - std::min<std::uint64_t>(device.local_bytes / 2, 256);
}

}  // namespace puzzler
