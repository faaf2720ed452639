// Launches a kernel's twin in its place, and reads its report.
#pragma once

#include "layer/command.hpp"

namespace puzzler::layer {

struct Geometry {
  /// The group means nothing if the driver is to choose it.
  check::Shape shape;
  bool has_group;
  check::Sides offset;
};

/// Returns the twin, with its arguments set; or null, having said what goes unchecked.
cl_kernel twin_for(Command& command, const Kernel& kernel, const Geometry& geometry);

}  // namespace puzzler::layer
