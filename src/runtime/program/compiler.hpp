// Turns a kernel file into a program, through the cache.
#pragma once

#include "runtime/program/program_cache.hpp"

namespace puzzler::ocl {

struct Compiled {
  ProgramHandle program;
  ProgramFacts facts;
};

/// Throws ErrorKind::build, with the compiler's log, if the source is at fault. Logs any warnings.
Compiled compile(cl_context context, const Hardware& hardware, const KernelSource& source);

}  // namespace puzzler::ocl
