// Launches a kernel's twin in its place, and reads its report.
#pragma once

#include "check/instrumented.hpp"
#include "layer/command.hpp"

namespace puzzler::layer {

struct Geometry {
  /// The group means nothing if the driver is to choose it.
  check::Shape shape;
  bool has_group;
  check::Sides offset;
};

/// A twin that has its arguments, except any for counting.
struct Twin {
  cl_kernel handle;
  cl_uint arguments;
  const check::InstrumentedKernel* plan;
  /// Of each region, in bytes.
  std::vector<std::uint64_t> sizes;
  /// It keeps the rest alive.
  std::function<void()> read_report;
};

/// Throws an Error that says why there is none.
Twin prepare_twin(Command& command, const Kernel& kernel, const Geometry& geometry);

/// Returns the twin, with its arguments set; or null, having said what goes unchecked.
cl_kernel twin_for(Command& command, const Kernel& kernel, const Geometry& geometry);

}  // namespace puzzler::layer
