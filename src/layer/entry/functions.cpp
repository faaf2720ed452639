// The OpenCL functions that the layer defines. The rest, which make no object and queue nothing, go
// straight to the loader.
#include "layer/calls/calls.hpp"
#include "layer/entry/dispatch.hpp"

// After the others, which choose the version.
#include <CL/cl_gl.h>

namespace puzzler::layer {

void record_untracked(const char* name, cl_kernel kernel, std::uint64_t group_items) {
  if (const Label* const label = this_thread.label) {
    return record_enqueue(
        {name, label->subject, label->site.file, label->site.line, kernel != nullptr, group_items});
  }
  std::array<char, 200> subject{};
  if (kernel != nullptr)
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, subject.size() - 1, subject.data(), nullptr);
  record_enqueue({name, subject.data(), "", 0, kernel != nullptr, group_items});
}

namespace {

template <class Result, class... Args>
std::tuple<Result, Args...> types_of(Result (*)(Args...));
/// Number 0 is the result's.
template <auto api, std::size_t index>
using TypeIn = std::tuple_element_t<index, decltype(types_of(api))>;

}  // namespace
}  // namespace puzzler::layer

// NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
#define PARAMETER(api, i) TypeIn<api, i> a##i
#define ARGUMENT(api, i) a##i
#define EACH_1(F, api) F(api, 1)
#define EACH_2(F, api) EACH_1(F, api), F(api, 2)
#define EACH_3(F, api) EACH_2(F, api), F(api, 3)
#define EACH_4(F, api) EACH_3(F, api), F(api, 4)
#define EACH_5(F, api) EACH_4(F, api), F(api, 5)
#define EACH_6(F, api) EACH_5(F, api), F(api, 6)
#define EACH_7(F, api) EACH_6(F, api), F(api, 7)
#define EACH_8(F, api) EACH_7(F, api), F(api, 8)
#define EACH_9(F, api) EACH_8(F, api), F(api, 9)
#define EACH_10(F, api) EACH_9(F, api), F(api, 10)
#define EACH_11(F, api) EACH_10(F, api), F(api, 11)
#define EACH_12(F, api) EACH_11(F, api), F(api, 12)
#define EACH_13(F, api) EACH_12(F, api), F(api, 13)
#define EACH_14(F, api) EACH_13(F, api), F(api, 14)

#define DEFINE(api, count, is_enqueue, ...)                                           \
  extern "C" TypeIn<api, 0> api(EACH_##count(PARAMETER, api)) {                       \
    return enter<::api, is_enqueue>({#api, __builtin_return_address(0)}, __VA_ARGS__, \
                                    EACH_##count(ARGUMENT, api));                     \
  }
#define PLAIN(api, count) DEFINE(api, count, false, plainly<::api>)
#define HANDLED(api, count, handler) DEFINE(api, count, false, calls::handler)
#define ENQUEUE(api, count, prepare) DEFINE(api, count, true, enqueuing<::api, calls::prepare>)
#define COUNTED(object)                                    \
  HANDLED(clRetain##object, 1, retain<::clRetain##object>) \
  HANDLED(clRelease##object, 1, release<::clRelease##object>)

using namespace puzzler::layer;

PLAIN(clGetPlatformIDs, 3)
PLAIN(clGetPlatformInfo, 5)
PLAIN(clGetDeviceIDs, 5)
PLAIN(clCreateContext, 6)
PLAIN(clCreateContextFromType, 5)
PLAIN(clGetContextInfo, 5)
PLAIN(clCreatePipe, 6)
PLAIN(clGetSupportedImageFormats, 6)
PLAIN(clCreateImage2D, 8)
PLAIN(clCreateImage3D, 10)
PLAIN(clCreateSampler, 5)
PLAIN(clCreateSamplerWithProperties, 3)
PLAIN(clCreateProgramWithSource, 5)
PLAIN(clCreateProgramWithBuiltInKernels, 5)
PLAIN(clCreateProgramWithIL, 4)
PLAIN(clGetKernelArgInfo, 6)
PLAIN(clFlush, 1)
PLAIN(clSetMemObjectDestructorCallback, 3)
PLAIN(clCreateSubDevices, 5)
PLAIN(clCreateFromGLBuffer, 4)
PLAIN(clCreateFromGLTexture, 6)
PLAIN(clCreateFromGLTexture2D, 6)
PLAIN(clCreateFromGLTexture3D, 6)
PLAIN(clCreateFromGLRenderbuffer, 4)
PLAIN(clCreateEventFromGLsyncKHR, 3)

COUNTED(Context)
COUNTED(CommandQueue)
COUNTED(MemObject)
COUNTED(Sampler)
COUNTED(Program)
COUNTED(Kernel)
COUNTED(Event)

DEFINE(clGetKernelInfo, 5, false,
       calls::lending<::clGetKernelInfo, CL_KERNEL_CONTEXT, CL_KERNEL_PROGRAM>)
DEFINE(clGetImageInfo, 5, false, calls::lending<::clGetImageInfo, CL_IMAGE_BUFFER>)
DEFINE(clGetSamplerInfo, 5, false, calls::lending<::clGetSamplerInfo, CL_SAMPLER_CONTEXT>)

HANDLED(clGetDeviceInfo, 5, get_device_info)
HANDLED(clGetExtensionFunctionAddress, 1, get_extension)
HANDLED(clGetExtensionFunctionAddressForPlatform, 2, get_platform_extension)
HANDLED(clCreateCommandQueue, 4, create_queue)
HANDLED(clCreateCommandQueueWithProperties, 4, create_queue_with_properties)
HANDLED(clGetCommandQueueInfo, 5, get_queue_info)
HANDLED(clFinish, 1, finish)

HANDLED(clCreateBuffer, 5, create_buffer)
HANDLED(clCreateBufferWithProperties, 6, create_buffer_with_properties)
HANDLED(clCreateSubBuffer, 5, create_sub_buffer)
HANDLED(clCreateImage, 6, create_image)
HANDLED(clCreateImageWithProperties, 7, create_image_with_properties)
HANDLED(clGetMemObjectInfo, 5, get_memory_info)

HANDLED(clCreateProgramWithBinary, 7, load_program)
HANDLED(clGetProgramInfo, 5, get_program_info)
HANDLED(clBuildProgram, 6, build_program)
HANDLED(clCompileProgram, 9, compile_program)
HANDLED(clLinkProgram, 9, link_program)
HANDLED(clGetProgramBuildInfo, 6, get_build_info)
HANDLED(clCreateKernel, 3, create_kernel)
HANDLED(clCreateKernelsInProgram, 4, create_kernels)
HANDLED(clCloneKernel, 2, clone_kernel)
HANDLED(clSetKernelArg, 4, set_argument)
HANDLED(clSetKernelArgSVMPointer, 3, set_shared_argument)
HANDLED(clGetKernelWorkGroupInfo, 6, get_group_info)

HANDLED(clCreateUserEvent, 2, create_user_event)
HANDLED(clSetUserEventStatus, 2, set_user_event)
HANDLED(clWaitForEvents, 2, wait_for_events)
HANDLED(clGetEventInfo, 5, get_event_info)
HANDLED(clGetEventProfilingInfo, 5, get_event_times)
HANDLED(clSetEventCallback, 4, set_event_callback)
HANDLED(clEnqueueMarker, 2, old_marker)
HANDLED(clEnqueueBarrier, 1, old_barrier)
HANDLED(clEnqueueWaitForEvents, 3, old_wait)

ENQUEUE(clEnqueueNDRangeKernel, 9, launch)
ENQUEUE(clEnqueueTask, 5, launch_task)
ENQUEUE(clEnqueueReadBuffer, 9, read_buffer)
ENQUEUE(clEnqueueWriteBuffer, 9, write_buffer)
ENQUEUE(clEnqueueReadBufferRect, 14, read_rectangle)
ENQUEUE(clEnqueueWriteBufferRect, 14, write_rectangle)
ENQUEUE(clEnqueueReadImage, 11, read_image)
ENQUEUE(clEnqueueWriteImage, 11, write_image)
ENQUEUE(clEnqueueFillBuffer, 9, fill_buffer)
ENQUEUE(clEnqueueCopyBuffer, 9, copy_buffer)
ENQUEUE(clEnqueueCopyBufferRect, 13, copy_rectangle)
ENQUEUE(clEnqueueCopyImage, 9, copy_image)
ENQUEUE(clEnqueueCopyImageToBuffer, 9, copy_from_image)
ENQUEUE(clEnqueueCopyBufferToImage, 9, copy_to_image)
ENQUEUE(clEnqueueFillImage, 8, fill_image)
ENQUEUE(clEnqueueMapBuffer, 10, map_buffer)
ENQUEUE(clEnqueueMapImage, 12, map_image)
ENQUEUE(clEnqueueUnmapMemObject, 6, unmap)
ENQUEUE(clEnqueueMarkerWithWaitList, 4, marker)
ENQUEUE(clEnqueueBarrierWithWaitList, 4, barrier)
ENQUEUE(clEnqueueMigrateMemObjects, 7, other_command)
ENQUEUE(clEnqueueAcquireGLObjects, 6, other_command)
ENQUEUE(clEnqueueReleaseGLObjects, 6, other_command)
ENQUEUE(clEnqueueNativeKernel, 10, native_kernel)
ENQUEUE(clEnqueueSVMMemcpy, 8, shared_blocking)
ENQUEUE(clEnqueueSVMMap, 8, shared_blocking)
ENQUEUE(clEnqueueSVMMemFill, 8, other_command)
ENQUEUE(clEnqueueSVMUnmap, 5, other_command)
ENQUEUE(clEnqueueSVMFree, 8, other_command)
ENQUEUE(clEnqueueSVMMigrateMem, 8, other_command)
// NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
