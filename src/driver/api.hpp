// The OpenCL C API, with owning handles and errors that name the status and the call.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include <memory>
#include <string>
#include <string_view>

#include "puzzler/buffer.hpp"
#include "puzzler/error.hpp"

namespace puzzler::ocl {

template <auto release>
struct Releaser {
  void operator()(auto* object) const { release(object); }
};

using ContextHandle =
    std::unique_ptr<std::remove_pointer_t<cl_context>, Releaser<clReleaseContext>>;
using QueueHandle =
    std::unique_ptr<std::remove_pointer_t<cl_command_queue>, Releaser<clReleaseCommandQueue>>;
using MemoryHandle = std::unique_ptr<std::remove_pointer_t<cl_mem>, Releaser<clReleaseMemObject>>;
using ProgramHandle =
    std::unique_ptr<std::remove_pointer_t<cl_program>, Releaser<clReleaseProgram>>;
using KernelHandle = std::unique_ptr<std::remove_pointer_t<cl_kernel>, Releaser<clReleaseKernel>>;
using EventHandle = std::unique_ptr<std::remove_pointer_t<cl_event>, Releaser<clReleaseEvent>>;

/// "CL_OUT_OF_RESOURCES (-5)"
std::string status_name(cl_int status);
bool is_out_of_memory(cl_int status);

/// Throws for a failed call. `details` gives its numbers.
[[noreturn]] void fail_call(cl_int status, std::string_view call, std::string_view details = {});

inline void check(cl_int status, std::string_view call) {
  if (status != CL_SUCCESS) fail_call(status, call);
}

/// Calls one of the clGet...Info functions. `keys` are its arguments up to the parameter's name.
template <class T, class Function, class... Keys>
T query(std::string_view call, Function function, Keys... keys) {
  T value{};
  if constexpr (requires { value.resize(0); }) {
    std::size_t bytes = 0;
    check(function(keys..., 0, nullptr, &bytes), call);
    value.resize(bytes / sizeof(typename T::value_type));
    if (bytes > 0) check(function(keys..., bytes, value.data(), nullptr), call);
    if constexpr (std::is_same_v<T, std::string>)
      value.resize(std::string_view(value.c_str()).size());
  } else {
    check(function(keys..., sizeof value, &value, nullptr), call);
  }
  return value;
}

/// "engine.cpp:12"
std::string to_string(Site site);

}  // namespace puzzler::ocl
