// What scripts/embed.sh's output needs.
#pragma once

namespace puzzler::ocl {

/// Registers a kernel file that is built into the program.
struct EmbeddedKernel {
  EmbeddedKernel(const char* path, const char* text);
};

}  // namespace puzzler::ocl
