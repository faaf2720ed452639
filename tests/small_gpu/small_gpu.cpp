// An OpenCL layer (see OPENCL_LAYERS) that makes PoCL pose as a small GPU, enforces that GPU's
// limits, and breaks on request:
//
//   LAYER_FAIL_CALL=k   the k-th call fails, with LAYER_FAIL_STATUS
//   LAYER_FAULT=hang    launches never return
//   LAYER_FAULT=skip    launches succeed but do nothing
//   LAYER_FAULT=old     it has OpenCL C 1.1
//   LAYER_FAULT=event   every event reports a failed command
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <tuple>

namespace {

constexpr cl_ulong max_alloc = 256 << 10;
constexpr cl_ulong global_mem = 4 << 20;
constexpr cl_ulong local_mem = 16 << 10;
constexpr std::size_t max_group = 64;
constexpr std::size_t max_groups_yz = 65535;

const cl_icd_dispatch* real = nullptr;
cl_icd_dispatch ours{};
std::atomic<long> calls = 0;
std::atomic<cl_ulong> allocated = 0;

const char* setting(const char* name) {
  return std::getenv(name) != nullptr ? std::getenv(name) : "";
}
bool fault_is(std::string_view fault) { return fault == setting("LAYER_FAULT"); }

cl_int breach(cl_int status) {
  std::fputs("layer: a limit was broken\n", stderr);
  return status;
}

template <class T>
void overwrite(void* place, T value) {
  if (place != nullptr) std::memcpy(place, &value, sizeof value);
}

cl_int get_device_info(cl_device_id device, cl_device_info name, size_t size, void* value,
                       size_t* size_out) {
  const cl_int status = real->clGetDeviceInfo(device, name, size, value, size_out);
  if (name == CL_DEVICE_TYPE) overwrite<cl_device_type>(value, CL_DEVICE_TYPE_GPU);
  if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE) overwrite(value, max_alloc);
  if (name == CL_DEVICE_GLOBAL_MEM_SIZE) overwrite(value, global_mem);
  if (name == CL_DEVICE_LOCAL_MEM_SIZE) overwrite(value, local_mem);
  if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE) overwrite(value, max_group);
  if (name == CL_DEVICE_OPENCL_C_VERSION && value != nullptr && fault_is("old"))
    static_cast<char*>(value)[std::strlen("OpenCL C 1.")] = '1';
  if (name == CL_DEVICE_ADDRESS_BITS) overwrite<cl_uint>(value, 32);
  if (name == CL_DEVICE_EXTENSIONS && value != nullptr) std::memset(value, 0, size);  // No doubles.
  return status;
}

void CL_CALLBACK on_release(cl_mem /*memory*/, void* bytes) {
  allocated -= reinterpret_cast<std::uintptr_t>(bytes);
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host,
                     cl_int* status) {
  const cl_ulong on_device = (flags & CL_MEM_ALLOC_HOST_PTR) != 0 ? 0 : bytes;
  if (bytes > max_alloc || allocated + on_device > global_mem) {
    overwrite(status, breach(bytes > max_alloc ? CL_INVALID_BUFFER_SIZE
                                               : CL_MEM_OBJECT_ALLOCATION_FAILURE));
    return nullptr;
  }
  cl_mem memory = real->clCreateBuffer(context, flags, bytes, host, status);
  allocated += on_device;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  real->clSetMemObjectDestructorCallback(memory, on_release, reinterpret_cast<void*>(on_device));
  return memory;
}

cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                      const size_t* offset, const size_t* global, const size_t* local,
                      cl_uint wait_count, const cl_event* waits, cl_event* event) {
  std::size_t group = 1;
  for (cl_uint d = 0; d < dimensions; ++d) {
    group *= local[d];
    if (global[d] > UINT32_MAX || (d > 0 && global[d] / local[d] > max_groups_yz)) {
      return breach(CL_INVALID_GLOBAL_WORK_SIZE);
    }
  }
  if (group > max_group) return breach(CL_INVALID_WORK_GROUP_SIZE);
  cl_ulong local_bytes = 0;
  real->clGetKernelWorkGroupInfo(kernel, nullptr, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
                                 &local_bytes, nullptr);
  if (local_bytes > local_mem) return breach(CL_OUT_OF_RESOURCES);

  if (fault_is("hang")) sleep(60);
  if (fault_is("skip")) return real->clEnqueueMarkerWithWaitList(queue, 0, nullptr, event);
  return real->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, wait_count,
                                      waits, event);
}

cl_int get_event_info(cl_event event, cl_event_info name, size_t size, void* value,
                      size_t* size_out) {
  const cl_int status = real->clGetEventInfo(event, name, size, value, size_out);
  if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && fault_is("event"))
    overwrite<cl_int>(value, CL_OUT_OF_RESOURCES);
  return status;
}

/// Counts a call, and either fails it or passes it on.
template <auto member>
struct Counted;

template <class Result, class... Args, Result (*cl_icd_dispatch::*member)(Args...)>
struct Counted<member> {
  static inline Result (*next)(Args...) = nullptr;

  static void install() {
    next = ours.*member != nullptr ? ours.*member : real->*member;
    ours.*member = call;
  }

  static Result call(Args... args) {
    if (++calls != std::atol(setting("LAYER_FAIL_CALL"))) return next(args...);
    std::fputs("layer: failing this call\n", stderr);
    const cl_int status = std::atoi(setting("LAYER_FAIL_STATUS"));
    if constexpr (std::is_pointer_v<Result>) {
      overwrite(std::get<sizeof...(Args) - 1>(std::tuple(args...)), status);
      return nullptr;
    } else {
      return status;
    }
  }
};

template <auto... members>
void count_calls() {
  (Counted<members>::install(), ...);
}

}  // namespace

extern "C" cl_int clGetLayerInfo(cl_layer_info name, size_t /*size*/, void* value,
                                 size_t* size_out) {
  if (name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  overwrite<cl_layer_api_version>(value, CL_LAYER_API_VERSION_100);
  overwrite(size_out, sizeof(cl_layer_api_version));
  return CL_SUCCESS;
}

extern "C" cl_int clInitLayer(cl_uint /*entries*/, const cl_icd_dispatch* target,
                              cl_uint* entries_out, const cl_icd_dispatch** table_out) {
  real = target;
  ours.clGetDeviceInfo = get_device_info;
  ours.clCreateBuffer = create_buffer;
  ours.clEnqueueNDRangeKernel = enqueue_kernel;
  ours.clGetEventInfo = get_event_info;
  using D = cl_icd_dispatch;
  count_calls<&D::clGetPlatformIDs, &D::clGetPlatformInfo, &D::clGetDeviceIDs, &D::clGetDeviceInfo,
              &D::clCreateContext, &D::clCreateCommandQueue, &D::clCreateProgramWithSource,
              &D::clCreateProgramWithBinary, &D::clBuildProgram, &D::clGetProgramInfo,
              &D::clGetProgramBuildInfo, &D::clCreateKernel, &D::clGetKernelInfo,
              &D::clGetKernelArgInfo, &D::clGetKernelWorkGroupInfo, &D::clSetKernelArg,
              &D::clCreateBuffer, &D::clCreateSubBuffer, &D::clEnqueueWriteBuffer,
              &D::clEnqueueReadBuffer, &D::clEnqueueCopyBuffer, &D::clEnqueueFillBuffer,
              &D::clEnqueueMapBuffer, &D::clEnqueueNDRangeKernel, &D::clEnqueueMarkerWithWaitList,
              &D::clEnqueueBarrierWithWaitList, &D::clFlush, &D::clFinish, &D::clWaitForEvents,
              &D::clGetEventInfo>();
  *entries_out = sizeof ours / sizeof(void*);
  *table_out = &ours;
  return CL_SUCCESS;
}
