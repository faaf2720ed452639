// The system calls that no solver, compiler or OpenCL driver needs.
#pragma once

#include "base/file.hpp"

namespace puzzler::grade {

/// Writes a seccomp program that refuses them, as bubblewrap's --seccomp takes it.
void write_system_call_filter(File& file);

}  // namespace puzzler::grade
