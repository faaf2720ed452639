// What the layer does with each call that needs more than its handles checked. These run only while
// it is tracking. A status pointer is never null here.
#pragma once

#include <cstring>

#include "layer/command.hpp"
#include "layer/report.hpp"
#include "layer/sanitize/shadows.hpp"

namespace puzzler::layer::calls {

using std::size_t;

/// The last three parameters of every clGet...Info function.
struct Answer {
  size_t room;
  void* value;
  size_t* bytes;

  /// Answers in the driver's place.
  [[nodiscard]] cl_int give(std::span<const std::byte> answer) const {
    if (value != nullptr && room < answer.size()) return CL_INVALID_VALUE;
    if (value != nullptr) std::ranges::copy(answer, static_cast<std::byte*>(value));
    if (bytes != nullptr) *bytes = answer.size();
    return CL_SUCCESS;
  }

  /// Changes an answer that the driver has given.
  template <class T>
  void amend(auto change) const {
    if (value == nullptr) return;
    T answer{};
    // NOLINTBEGIN(bugprone-sizeof-expression): some answers are handles.
    std::memcpy(static_cast<void*>(&answer), value, sizeof answer);
    answer = change(answer);
    std::memcpy(value, static_cast<const void*>(&answer), sizeof answer);
    // NOLINTEND(bugprone-sizeof-expression)
  }

  /// The answer is a handle, which the program may go on using after its own release.
  void lend() const {
    amend<void*>([](void* handle) { return note_borrowed(handle), handle; });
  }
};

template <auto api>
constexpr auto retain = [](auto handle) {
  note_retain(handle);
  return api(handle);
};

// The record goes first, or another thread could be given the address and lose its own.
template <auto api>
constexpr auto release = [](auto handle) {
  const std::shared_ptr<Object> last = note_release(handle);
  return api(handle);
};

/// For a query whose answers to `names` are handles.
template <auto api, cl_uint... names>
constexpr auto lending = [](auto handle, cl_uint name, size_t room, void* value, size_t* bytes) {
  const cl_int status = api(handle, name, room, value, bytes);
  if (status == CL_SUCCESS && ((name == names) || ...)) Answer{room, value, bytes}.lend();
  return status;
};

// ---- devices.cpp --------------------------------------------------------------------------------

decltype(clGetDeviceInfo) get_device_info;
decltype(clGetExtensionFunctionAddress) get_extension;
decltype(clGetExtensionFunctionAddressForPlatform) get_platform_extension;
decltype(clCreateCommandQueue) create_queue;
decltype(clCreateCommandQueueWithProperties) create_queue_with_properties;
decltype(clGetCommandQueueInfo) get_queue_info;

// ---- buffers.cpp --------------------------------------------------------------------------------

decltype(clCreateBuffer) create_buffer;
decltype(clCreateBufferWithProperties) create_buffer_with_properties;
decltype(clCreateSubBuffer) create_sub_buffer;
decltype(clCreateImage) create_image;
decltype(clCreateImageWithProperties) create_image_with_properties;
decltype(clGetMemObjectInfo) get_memory_info;

// ---- programs.cpp -------------------------------------------------------------------------------

decltype(clCreateProgramWithBinary) load_program;
decltype(clGetProgramInfo) get_program_info;
decltype(clBuildProgram) build_program;
decltype(clCompileProgram) compile_program;
decltype(clLinkProgram) link_program;
decltype(clGetProgramBuildInfo) get_build_info;
decltype(clCreateKernel) create_kernel;
decltype(clCreateKernelsInProgram) create_kernels;
decltype(clCloneKernel) clone_kernel;

// ---- arguments.cpp ------------------------------------------------------------------------------

decltype(clSetKernelArg) set_argument;
decltype(clSetKernelArgSVMPointer) set_shared_argument;

// ---- launches.cpp -------------------------------------------------------------------------------

decltype(clGetKernelWorkGroupInfo) get_group_info;
void launch(Command& command, cl_kernel& kernel, cl_uint dimensions, const size_t* offset,
            const size_t* items, const size_t*& group);
void launch_task(Command& command, cl_kernel& kernel);

// ---- events.cpp ---------------------------------------------------------------------------------

decltype(clFinish) finish;
decltype(clWaitForEvents) wait_for_events;
decltype(clCreateUserEvent) create_user_event;
decltype(clSetUserEventStatus) set_user_event;
decltype(clGetEventInfo) get_event_info;
decltype(clGetEventProfilingInfo) get_event_times;
decltype(clSetEventCallback) set_event_callback;
decltype(clEnqueueMarker) old_marker;
decltype(clEnqueueBarrier) old_barrier;
decltype(clEnqueueWaitForEvents) old_wait;
void marker(Command& command);
void barrier(Command& command);

// ---- transfers.cpp ------------------------------------------------------------------------------

void read_buffer(Command& command, cl_mem buffer, cl_bool blocks, size_t offset, size_t& bytes,
                 void* host);
void write_buffer(Command& command, cl_mem buffer, cl_bool blocks, size_t offset, size_t bytes,
                  const void*& host);
void fill_buffer(Command& command, cl_mem buffer, const void* pattern, size_t pattern_bytes,
                 size_t offset, size_t bytes);
void copy_buffer(Command& command, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                 size_t bytes);
void map_buffer(Command& command, cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t offset,
                size_t bytes);
void unmap(Command& command, cl_mem memory, void* host);

/// Reports a host array that is shorter than `bytes`, and returns how many of them it has.
size_t check_host_block(std::string_view verb, const void* host, size_t bytes,
                        const check::Buffer& buffer);
/// A copy of a short host array, with zeroes up to the length that the program claimed.
std::shared_ptr<std::vector<std::byte>> padded_copy(const void* host, size_t real, size_t claimed);
/// Notes the host's end of a transfer.
void use_host(Command& command, const Memory& memory, std::span<const std::byte> bytes,
              bool is_solid);

// ---- boxes.cpp: rectangles and images -----------------------------------------------------------

void read_rectangle(Command& command, cl_mem buffer, cl_bool blocks, const size_t* buffer_origin,
                    const size_t* host_origin, const size_t* region, size_t buffer_row,
                    size_t buffer_slice, size_t host_row, size_t host_slice, const void* host);
decltype(read_rectangle) write_rectangle;
void read_image(Command& command, cl_mem image, cl_bool blocks, const size_t* origin,
                const size_t* region, size_t host_row, size_t host_slice, const void* host);
decltype(read_image) write_image;
void copy_rectangle(Command& command, cl_mem& from, cl_mem& to, const size_t*& from_origin,
                    const size_t*& to_origin, const size_t* region, size_t from_row,
                    size_t from_slice, size_t to_row, size_t to_slice);
void copy_to_image(Command& command, cl_mem& from, cl_mem to, size_t& offset, const size_t* origin,
                   const size_t* region);
void copy_from_image(Command& command, cl_mem from, cl_mem& to, const size_t* origin,
                     const size_t* region, size_t& offset);

// ---- Commands that are only followed ------------------------------------------------------------

constexpr auto other_command = [](Command& /*command*/, auto... /*rest*/) {};

constexpr auto copy_image = [](Command& command, cl_mem /*from*/, cl_mem to, auto... /*rest*/) {
  command.kind = "copy";
  command.writes(to);
};

constexpr auto fill_image = [](Command& command, cl_mem image, auto... /*rest*/) {
  command.kind = "fill";
  command.writes(image);
};

constexpr auto map_image = [](Command& command, cl_mem image, cl_bool blocks, auto... /*rest*/) {
  command.kind = "map";
  command.blocks = blocks != CL_FALSE;
  command.writes(image);
};

constexpr auto native_kernel = [](Command& /*command*/, auto /*function*/, auto /*arguments*/,
                                  size_t /*bytes*/, cl_uint count, const cl_mem* buffers,
                                  auto... /*rest*/) {
  for (cl_mem each : std::span(buffers, buffers != nullptr ? count : 0))
    note_all_written(*record_of(each));
  report_unchecked("native kernels");
};

constexpr auto shared_blocking = [](Command& command, cl_bool blocks, auto... /*rest*/) {
  command.blocks = blocks != CL_FALSE;
  report_unchecked("shared virtual memory");
};

}  // namespace puzzler::layer::calls
