// Plain OpenCL with one fault of each kind that `puzzler profile` names, and with its cure:
//
//   cc slow.c -o slow -lOpenCL && puzzler profile -- ./slow strided_access slow
//
// It takes a kind, "slow" or "cured", and perhaps a size. It reads slow.cl from its own folder, and
// prints a digest of its answer, which the cure does not change.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_uint n;
static cl_mem in, out;

static void require(int condition, const char* otherwise) {
  if (condition) return;
  fprintf(stderr, "slow: %s\n", otherwise);
  exit(1);
}

/// On a GPU if there is one.
static void build(void) {
  cl_platform_id platforms[8];
  cl_uint count = 0;
  clGetPlatformIDs(8, platforms, &count);
  cl_device_id device = NULL;
  for (cl_uint i = 0; i < count && i < 8; ++i) {
    cl_device_id each = NULL;
    cl_device_type type = 0;
    if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &each, NULL) != CL_SUCCESS) continue;
    clGetDeviceInfo(each, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    if (device == NULL || type == CL_DEVICE_TYPE_GPU) device = each;
  }
  require(device != NULL, "there is no OpenCL device");
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);

  static char text[1 << 16];
  FILE* const file = fopen("slow.cl", "r");
  require(file != NULL && fread(text, 1, sizeof text - 1, file) > 0, "cannot read slow.cl");
  fclose(file);
  const char* source = text;
  program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  require(clBuildProgram(program, 1, &device, "", NULL, NULL) == CL_SUCCESS,
          "slow.cl does not build");
}

static void launch(const char* name, int times, size_t items, cl_uint turns, cl_mem from,
                   cl_mem to) {
  cl_kernel kernel = clCreateKernel(program, name, NULL);
  clSetKernelArg(kernel, 0, sizeof n, &n);
  clSetKernelArg(kernel, 1, sizeof turns, &turns);
  clSetKernelArg(kernel, 2, sizeof(cl_mem), &from);
  clSetKernelArg(kernel, 3, sizeof(cl_mem), &to);
  const size_t group = 256;
  for (int i = 0; i < times; ++i) {
    require(
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL) == CL_SUCCESS,
        "a launch failed");
  }
  clReleaseKernel(kernel);
}

static cl_mem zeroes(size_t words) {
  const cl_uint zero = 0;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 4 * words, NULL, NULL);
  clEnqueueFillBuffer(queue, buffer, &zero, 4, 0, 4 * words, 0, NULL, NULL);
  return buffer;
}

/// Brings the data to the host, stirs it there so many times, and sends it back.
static void visit_host(cl_uint* words, size_t count, int turns) {
  clEnqueueReadBuffer(queue, out, CL_TRUE, 0, 4 * count, words, 0, NULL, NULL);
  for (int turn = 0; turn < turns; ++turn) {
    for (size_t i = 0; i < count; ++i) words[i] = words[i] * (2 * words[i] + 1) + 1;
  }
  clEnqueueWriteBuffer(queue, out, CL_TRUE, 0, 4 * count, words, 0, NULL, NULL);
}

static void run(const char* kind, int cured) {
  const size_t all = (size_t)n * n;
  cl_uint* const words = malloc(4 * all);
  if (strcmp(kind, "strided_access") == 0) {
    launch(cured ? "by_rows" : "by_columns", 20, all, 0, in, out);
  } else if (strcmp(kind, "bank_conflict") == 0) {
    launch(cured ? "padded_tile" : "square_tile", 20, all / 4, 0, in, out);
  } else if (strcmp(kind, "divergence") == 0) {
    launch(cured ? "sorted_warps" : "mixed_warps", 5, all, 200, in, out);
  } else if (strcmp(kind, "contended_atomics") == 0) {
    launch(cured ? "sum_by_groups" : "sum_by_items", 20, cured ? all / 64 : all, 0, in, out);
  } else if (strcmp(kind, "too_few_items") == 0) {
    launch("stir_all", 2, cured ? all : 1024, 200, in, out);
  } else if (strcmp(kind, "many_launches") == 0) {
    launch("stir_all", cured ? 1 : 5000, all, cured ? 5000 : 1, out, out);
  } else if (strcmp(kind, "transfers") == 0) {
    for (int step = 0; step < 20; ++step) {
      launch("by_rows", 1, all, 0, out, out);
      if (!cured) visit_host(words, all, 0);
    }
  } else {
    require(strcmp(kind, "host") == 0, "there is no such kind");
    cured ? launch("stir_all", 1, all, 20, out, out) : visit_host(words, all, 20);
  }
  free(words);
}

int main(int argc, char** argv) {
  require(argc >= 3 && (strcmp(argv[2], "slow") == 0 || strcmp(argv[2], "cured") == 0),
          "usage: slow KIND slow|cured [N]");
  n = argc > 3                                ? (cl_uint)strtoul(argv[3], NULL, 10)
      : strcmp(argv[1], "many_launches") == 0 ? 128
                                              : 4096;
  require(n > 0 && n % 128 == 0 && n <= 16384, "N must be a multiple of 128, up to 16384");
  require(chdir(dirname(argv[0])) == 0, "cannot enter the program's folder");
  build();
  const size_t all = (size_t)n * n;
  in = zeroes(all);
  out = zeroes(all);
  launch("number", 1, all, 0, in, in);
  launch("number", 1, all, 0, in, out);
  run(argv[1], strcmp(argv[2], "cured") == 0);

  cl_mem sum = zeroes(1);
  launch("sum_by_groups", 1, all / 64, 0, out, sum);
  cl_uint digest = 0;
  clEnqueueReadBuffer(queue, sum, CL_TRUE, 0, 4, &digest, 0, NULL, NULL);
  printf("%08x\n", digest);
  return 0;
}
