// Turns a kernel file into a program, through the cache.
#pragma once

#include "driver/signature.hpp"
#include "runtime/device/hardware.hpp"
#include "runtime/program/kernel_source.hpp"

namespace puzzler::ocl {

struct Compiled {
  ProgramHandle program;
  Signatures signatures;
};

/// Throws ErrorKind::build, with the compiler's log, if the source is at fault.
Compiled compile(cl_context context, const Hardware& hardware, const KernelSource& source);

}  // namespace puzzler::ocl
