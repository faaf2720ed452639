// How the OpenCL engine cuts the plate, to suit a device.
#pragma once

#include "kernels/heat_world_shared.h"
#include "puzzler/opencl.hpp"

namespace puzzler::heat_world {

/// A patch's four edges, in floats.
inline constexpr std::uint64_t edge_floats = 4 * patch_side;

struct Layout {
  /// A work-group is a square of patches: a tile and its halo. 0 if the device's are too small.
  std::uint64_t group_side;
  std::uint64_t halo;
  std::uint64_t tile_side;
  /// The most rows of the plate that the device can hold.
  std::uint64_t strip_rows;

  /// The length of `cells`, in whole tiles with a halo round them.
  [[nodiscard]] std::uint64_t padded(std::uint64_t cells) const;
};

Layout fit_layout(Device& device, std::uint64_t n);

}  // namespace puzzler::heat_world
