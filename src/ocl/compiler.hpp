// Turns a kernel file into a program, through the cache.
#pragma once

#include "ocl/hardware.hpp"
#include "ocl/kernel_source.hpp"
#include "ocl/signature.hpp"

namespace puzzler::ocl {

struct Compiled {
  ProgramHandle program;
  Signatures signatures;
};

/// Throws ErrorKind::build, with the compiler's log, if the source is at fault.
Compiled compile(cl_context context, const Hardware& hardware, const KernelSource& source);

}  // namespace puzzler::ocl
