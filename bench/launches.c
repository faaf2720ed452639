// Plain OpenCL that times its own launches, to be run with and without `puzzler debug`. It prints
// the median seconds of each: one whose input is const, and the same with a plain pointer, whose
// read-only buffer the layer must hash before and after.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static const char* source =
    "kernel void const_input(global const uint* in, global uint* out, uint turns) {\n"
    "  uint x = in[get_global_id(0)];\n"
    "  for (uint i = 0; i < turns; ++i) x = x * x + i;\n"
    "  out[get_global_id(0)] = x;\n"
    "}\n"
    "kernel void plain_input(global uint* in, global uint* out, uint turns) {\n"
    "  uint x = in[get_global_id(0)];\n"
    "  for (uint i = 0; i < turns; ++i) x = x * x + i;\n"
    "  out[get_global_id(0)] = x;\n"
    "}\n";

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int ascending(const void* a, const void* b) {
  return *(const double*)a < *(const double*)b ? -1 : 1;
}

/// launches PLATFORM ITEMS TURNS
int main(int argc, char** argv) {
  if (argc != 4) return 1;
  cl_platform_id platforms[8];
  cl_device_id device = NULL;
  clGetPlatformIDs(8, platforms, NULL);
  clGetDeviceIDs(platforms[strtoul(argv[1], NULL, 10)], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  const size_t items = strtoul(argv[2], NULL, 10);
  const cl_uint turns = strtoul(argv[3], NULL, 10);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  if (clBuildProgram(program, 1, &device, "", NULL, NULL) != CL_SUCCESS) return 1;
  void* const zeroes = calloc(items, 4);
  cl_mem in =
      clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, 4 * items, zeroes, NULL);
  cl_mem out = clCreateBuffer(context, 0, 4 * items, NULL, NULL);
  free(zeroes);

  const char* const names[] = {"const_input", "plain_input"};
  for (int k = 0; k < 2; ++k) {
    cl_kernel kernel = clCreateKernel(program, names[k], NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &in);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &out);
    clSetKernelArg(kernel, 2, sizeof turns, &turns);
    double seconds[41];
    for (int i = 0; i < 41; ++i) {
      const double start = now();
      if (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL) != CL_SUCCESS)
        return 1;
      clFinish(queue);
      seconds[i] = now() - start;
    }
    qsort(seconds, 41, sizeof seconds[0], ascending);
    printf("%s %.6f\n", names[k], seconds[20]);
  }
  return 0;
}
