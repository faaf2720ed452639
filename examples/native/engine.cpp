// An engine in plain OpenCL, with an image and events. It takes the context, the queue and the
// built program from puzzler, and mixes its own objects with a Buffer.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "puzzler/opencl.hpp"
#include "puzzles/random_projection/puzzle.hpp"

namespace {

using namespace puzzler;
using namespace puzzler::random_projection;

void require(cl_int status) {
  if (status != CL_SUCCESS) fail(ErrorKind::device, "an OpenCL call gave {}", status);
}

struct Prepared {
  cl_kernel project;
};

/// It runs once, and is not timed.
Prepared set_up(Device& device) {
  cl_int status = CL_SUCCESS;
  cl_kernel project = clCreateKernel(device.native().program, "project", &status);
  require(status);
  return {project};
}

cl_mem image_of(const List<std::uint8_t>& values, cl_context context) {
  constexpr std::size_t width = 1024;
  const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
  cl_image_desc shape{};
  shape.image_type = CL_MEM_OBJECT_IMAGE2D;
  shape.image_width = width;
  shape.image_height = values.size() / width + 1;
  List<cl_uint> pixels(values.begin(), values.end());
  pixels.resize(width * shape.image_height, 0);
  cl_int status = CL_SUCCESS;
  cl_mem image = clCreateImage(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &format, &shape,
                               pixels.data(), &status);
  require(status);
  return image;
}

Output solve(const Input& input, Device& device, Prepared& prepared) {
  if (input.n == 0) return {};
  const Native native = device.native();
  const Draws draws = draw(input);
  const auto keys = device.upload("keys", draws.keys);
  const auto totals = device.allocate<std::uint64_t>("totals", input.n);
  const std::array<cl_mem, 3> memory{image_of(draws.vector, native.context), keys.native(),
                                     totals.native()};

  require(clSetKernelArg(prepared.project, 0, sizeof input.n, &input.n));
  for (cl_uint i = 0; i < memory.size(); ++i)
    require(clSetKernelArg(prepared.project, i + 1, sizeof(cl_mem), &memory.at(i)));
  const std::size_t rows = input.n;
  cl_event projected = nullptr;
  require(clEnqueueNDRangeKernel(native.queue, prepared.project, 1, nullptr, &rows, nullptr, 0,
                                 nullptr, &projected));

  List<std::uint64_t> answer(rows);
  require(clEnqueueReadBuffer(native.queue, totals.native(), CL_TRUE, 0, rows * sizeof(cl_ulong),
                              answer.data(), 1, &projected, nullptr));
  clReleaseEvent(projected);
  clReleaseMemObject(memory[0]);
  return {std::move(answer)};
}

const Engine engine("random_projection.native", "plain OpenCL calls, with an image", "native.cl",
                    set_up, solve);

}  // namespace
