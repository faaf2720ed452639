// Finds the line of the program that made an OpenCL call, from its DWARF debug information.
#pragma once

#include "check/records.hpp"

namespace puzzler::layer {

/// The innermost line on this thread's stack that is not in a system header or OpenCL's C++
/// wrapper. Without one, it is the file and offset that the call returns to.
check::Place find_caller(const void* return_address);

}  // namespace puzzler::layer
