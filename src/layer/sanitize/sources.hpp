// Follows another program's source to its twins, through compiling, linking and saved binaries.
// Without --sanitize, and for our own runtime, these do nothing.
#pragma once

#include "layer/objects.hpp"

namespace puzzler::layer {

/// As clCompileProgram takes them.
struct Headers {
  const cl_program* programs = nullptr;
  const char** names = nullptr;
  cl_uint count = 0;
};

/// These two return whether the program now has its whole source.
bool keep_source(cl_program program, const Headers& headers);
bool join_sources(cl_program linked, std::span<const cl_program> inputs);
/// Call at once, while the included files are as the driver saw them.
void make_twins(cl_program program);

/// The program has fetched these binaries, one for each device, and may load them again.
void keep_twins(cl_program program, const unsigned char* const* binaries);
void recall_twins(Program& program, cl_context context, cl_device_id device,
                  std::span<const unsigned char> binary);

}  // namespace puzzler::layer
