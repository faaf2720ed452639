// Engines that call OpenCL themselves.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include "model/registry.hpp"
#include "puzzler/log.hpp"
#include "puzzler/opencl.hpp"
#include "puzzles/random_projection/puzzle.hpp"

namespace puzzler::test {
namespace {

using random_projection::Input;
using random_projection::Output;

Output right_answer(const Input& input) {
  return std::any_cast<Output>(find_engine("random_projection.tbb").on_host(input));
}

/// It has a context of its own, and from n = 9 forgets to wait.
Output own_context(const Input& input) {
  static cl_context context =
      clCreateContextFromType(nullptr, CL_DEVICE_TYPE_DEFAULT, nullptr, nullptr, nullptr);
  static cl_command_queue queue = [] {
    cl_device_id device = nullptr;
    clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), static_cast<void*>(&device),
                     nullptr);
    return clCreateCommandQueue(context, device, 0, nullptr);
  }();
  static const int value = 1;
  cl_mem buffer = clCreateBuffer(context, 0, sizeof value, nullptr, nullptr);
  clEnqueueWriteBuffer(queue, buffer, input.n < 9 ? CL_TRUE : CL_FALSE, 0, sizeof value, &value, 0,
                       nullptr, nullptr);
  clReleaseMemObject(buffer);
  return right_answer(input);
}

int count_set_ups(Device& /*device*/) {
  log_line(LogLevel::error, "set up");
  return 0;
}

Output count_solves(const Input& input, Device& /*device*/, int& solves) {
  log_line(LogLevel::error, "solve {}", ++solves);
  return right_answer(input);
}

Output empties(const Input& input) {
  const_cast<Input&>(input).n = 0;
  return {};
}

const Engine own("random_projection.own_context", "", own_context);
const Engine prepared("random_projection.prepared", "", "", count_set_ups, count_solves);
const Engine emptier("random_projection.empties", "", empties);

}  // namespace
}  // namespace puzzler::test
