// Plain OpenCL with a classic mistake. It works at n = 200 and breaks at n = 500:
//
//   cc -g table.c -o table -lOpenCL && puzzler debug -- ./table 500
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static const char* source =
    "kernel void multiply(uint n, global uint* table) {\n"
    "  const uint x = get_global_id(0), y = get_global_id(1);\n"
    "  if (x < n && y < n) table[y * n + x] *= x * y;\n"
    "}\n";

/// A GPU if there is one, else any device.
static cl_device_id choose_device(void) {
  cl_platform_id platforms[8];
  cl_uint count = 0;
  clGetPlatformIDs(8, platforms, &count);
  cl_device_id chosen = NULL;
  for (cl_uint i = 0; i < count && i < 8; ++i) {
    cl_device_id device = NULL;
    cl_device_type type = 0;
    if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS) continue;
    clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    if (chosen == NULL || type == CL_DEVICE_TYPE_GPU) chosen = device;
  }
  return chosen;
}

int main(int argc, char** argv) {
  const cl_uint n = argc > 1 ? (cl_uint)strtoul(argv[1], NULL, 10) : 200;
  cl_device_id device = choose_device();
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 1, &device, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "multiply", NULL);

  // The range must be whole groups of 8 x 8, so the buffer is padded. The array is not.
  const size_t padded = (n + 7) / 8 * (size_t)8;
  const size_t bytes = padded * padded * sizeof(cl_uint);
  cl_uint* table = malloc((size_t)n * n * sizeof(cl_uint));
  for (size_t i = 0; i < (size_t)n * n; ++i) table[i] = 1;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, NULL);
  clSetKernelArg(kernel, 0, sizeof n, &n);
  clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffer);

  const size_t range[] = {padded, padded};
  const size_t group[] = {8, 8};
  clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, bytes, table, 0, NULL, NULL);
  clEnqueueNDRangeKernel(queue, kernel, 2, NULL, range, group, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, table, 0, NULL, NULL);
  printf("%u x %u = %u\n", n - 1, n - 1, table[(size_t)n * n - 1]);
  free(table);
  return 0;
}
