// Counts the work of some launches of each kernel. A counting twin runs first, on copies of what
// the kernel may write, and then the launch itself goes ahead as usual.
#pragma once

#include "driver/api.hpp"
#include "layer/profile/samples.hpp"

namespace puzzler::layer {

class Command;
struct Kernel;
struct Geometry;

/// Call before any program is built. The layer must have been configured to time commands.
void begin_counting();
bool counting();
/// Ends the counting.
std::vector<Sample> take_samples();

void count_launch(Command& command, const Kernel& kernel, cl_kernel handle, Geometry geometry);

}  // namespace puzzler::layer
