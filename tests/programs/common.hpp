// What the plain OpenCL test programs share. They use nothing of puzzler's.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>
#include <vector>

inline void require(bool truth, int line = __builtin_LINE()) {
  if (truth) return;
  std::fprintf(stderr, "the test program failed at line %d\n", line);
  std::exit(3);
}

inline void ok(cl_int status, int line = __builtin_LINE()) { require(status == CL_SUCCESS, line); }

inline constexpr const char* kernels = R"(
typedef struct { uint a; uint b; } Pair;
typedef struct { float4 place; float mass; } Body;
kernel void count(global uint* out) { out[get_global_id(0)] = get_global_id(0); }
kernel void twice(global uint* values) { values[get_global_id(0)] *= 2; }
kernel void poke(global uint* out, long index) { out[index] = 7; }
kernel void cast(global const uint* in, long index) { ((global uint*)in)[index] = 7; }
kernel void pair(global uint* out, Pair both) { out[0] = both.b; }
kernel void bodies(global Body* out) { out[get_global_id(0)].place = 0; out[get_global_id(0)].mass = 1; }
kernel void tile(global uint* out, local uint* shared) { shared[0] = 1; barrier(CLK_LOCAL_MEM_FENCE); out[0] = shared[0]; }
kernel void table(global uint* out, constant uint* in) { out[0] = in[0]; }
kernel void pixel(global uint* out, read_only image2d_t picture) { out[0] = read_imageui(picture, (int2)(1, 1)).x; }
kernel void texel(global uint* out, read_only image1d_buffer_t line) { out[0] = read_imageui(line, 1).x; }
kernel void spin(global volatile uint* flag) { while (flag[0] == 0) {} }
)";

/// On a GPU, if there is one and TEST_ON_CPU is not set.
struct Session {
  explicit Session(cl_command_queue_properties properties = 0) {
    std::vector<cl_platform_id> platforms(8);
    cl_uint count = 0;
    ok(clGetPlatformIDs(8, platforms.data(), &count));
    platforms.resize(count);
    for (cl_platform_id platform : platforms) {
      cl_device_id first = nullptr;
      cl_device_type type = 0;
      ok(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &first, nullptr));
      ok(clGetDeviceInfo(first, CL_DEVICE_TYPE, sizeof type, &type, nullptr));
      if (device == nullptr ||
          (type == CL_DEVICE_TYPE_GPU && std::getenv("TEST_ON_CPU") == nullptr))
        device = first;
    }
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueue(context, device, properties, nullptr);
    program = source(kernels);
    ok(clBuildProgram(program, 1, &device, "", nullptr, nullptr));
  }

  cl_program source(const char* text) const {
    return clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
  }

  cl_mem buffer(std::size_t words, cl_mem_flags flags = 0, void* host = nullptr) const {
    return clCreateBuffer(context, flags, 4 * words, host, nullptr);
  }

  [[nodiscard]] cl_mem zeroes(std::size_t words, cl_mem_flags flags = 0) const {
    return buffer(words, flags | CL_MEM_COPY_HOST_PTR, std::vector<cl_uint>(words).data());
  }

  [[nodiscard]] cl_mem image(cl_image_desc shape, cl_mem_flags flags = 0) const {
    const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
    return clCreateImage(context, flags, &format, &shape, nullptr, nullptr);
  }

  [[nodiscard]] cl_mem square_image(std::size_t side) const {
    return image({CL_MEM_OBJECT_IMAGE2D, side, side, 0, 0, 0, 0, 0, 0, {}});
  }

  template <class... Args>
  cl_kernel kernel(const char* name, Args... args) const {
    cl_kernel made = clCreateKernel(program, name, nullptr);
    [[maybe_unused]] cl_uint index = 0;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): some are handles.
    (clSetKernelArg(made, index++, sizeof args, &args), ...);
    return made;
  }

  cl_int launch(cl_kernel kernel, std::size_t items, std::size_t group = 0) const {
    return clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, group > 0 ? &group : nullptr,
                                  0, nullptr, nullptr);
  }

  std::vector<cl_uint> read(cl_mem memory, std::size_t words) const {
    std::vector<cl_uint> host(words);
    ok(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, 4 * words, host.data(), 0, nullptr, nullptr));
    return host;
  }

  template <class T>
  [[nodiscard]] T limit(cl_device_info name) const {
    T value{};
    ok(clGetDeviceInfo(device, name, sizeof value, &value, nullptr));
    return value;
  }

  cl_device_id device = nullptr;
  cl_context context;
  cl_command_queue queue;
  cl_program program;
};
