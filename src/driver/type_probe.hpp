// A driver reports a parameter's type only by name. To learn what a typedef means, or how large a
// struct is, the program is built again with one more kernel, which writes the answers down.
#pragma once

#include "driver/signature.hpp"

namespace puzzler::ocl {

/// Gives each parameter its size, and the name of any built-in type that it stands for. They stay
/// unknown if the program has no source, or the compiler will not take the probe.
void resolve_types(Signatures& signatures, cl_program program, cl_device_id device,
                   const std::string& options);

}  // namespace puzzler::ocl
