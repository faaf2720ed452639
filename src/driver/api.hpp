// The OpenCL C API, with owning handles and errors that name the status and the call.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "check/codes.hpp"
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

/// Whether it is how some GPU reports, often in a later call, that a kernel went astray.
bool may_be_kernel_fault(cl_int status);

struct CallError : Error {
  CallError(cl_int status, const std::string& message)
      : Error(is_out_of_memory(status) ? ErrorKind::device_memory : ErrorKind::device, message),
        status(status) {}
  cl_int status;
};

/// Throws a CallError. `details` gives its numbers.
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
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is asked for by its size.
    check(function(keys..., sizeof value, &value, nullptr), call);
  }
  return value;
}

/// Calls one of the clCreate... functions. `args` are its arguments up to the status.
template <class Function, class... Args>
auto create(std::string_view call, Function function, Args... args) {
  cl_int status = CL_SUCCESS;
  const auto made = function(args..., &status);
  check(status, call);
  return made;
}

}  // namespace puzzler::ocl
