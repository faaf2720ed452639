// Matches a launch's arguments to its kernel's parameters. Drivers compare only sizes, and some
// abort when local memory runs out.
#pragma once

#include "runtime/launch/launch.hpp"

namespace puzzler::ocl {

/// Checks every argument, and sets it on the kernel.
void bind_arguments(const Launch& launch);

/// "n=500, totals='totals' (500 ulong)". The arguments must have been bound.
std::string describe_arguments(const Launch& launch);

}  // namespace puzzler::ocl
