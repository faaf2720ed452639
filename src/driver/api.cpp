#include "driver/api.hpp"

#include "base/flight_recorder.hpp"

namespace puzzler::ocl {
namespace {

// What NVIDIA's driver returns after a kernel touches an unmapped address.
constexpr cl_int nvidia_illegal_access = -9999;

std::string_view bare_name(cl_int status) {
#define PUZZLER_STATUS(name) \
  case name:                 \
    return #name
  switch (status) {
    PUZZLER_STATUS(CL_DEVICE_NOT_FOUND);
    PUZZLER_STATUS(CL_DEVICE_NOT_AVAILABLE);
    PUZZLER_STATUS(CL_COMPILER_NOT_AVAILABLE);
    PUZZLER_STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    PUZZLER_STATUS(CL_OUT_OF_RESOURCES);
    PUZZLER_STATUS(CL_OUT_OF_HOST_MEMORY);
    PUZZLER_STATUS(CL_PROFILING_INFO_NOT_AVAILABLE);
    PUZZLER_STATUS(CL_MEM_COPY_OVERLAP);
    PUZZLER_STATUS(CL_BUILD_PROGRAM_FAILURE);
    PUZZLER_STATUS(CL_MAP_FAILURE);
    PUZZLER_STATUS(CL_MISALIGNED_SUB_BUFFER_OFFSET);
    PUZZLER_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    PUZZLER_STATUS(CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
    PUZZLER_STATUS(CL_INVALID_VALUE);
    PUZZLER_STATUS(CL_INVALID_DEVICE_TYPE);
    PUZZLER_STATUS(CL_INVALID_PLATFORM);
    PUZZLER_STATUS(CL_INVALID_DEVICE);
    PUZZLER_STATUS(CL_INVALID_CONTEXT);
    PUZZLER_STATUS(CL_INVALID_QUEUE_PROPERTIES);
    PUZZLER_STATUS(CL_INVALID_COMMAND_QUEUE);
    PUZZLER_STATUS(CL_INVALID_HOST_PTR);
    PUZZLER_STATUS(CL_INVALID_MEM_OBJECT);
    PUZZLER_STATUS(CL_INVALID_BINARY);
    PUZZLER_STATUS(CL_INVALID_BUILD_OPTIONS);
    PUZZLER_STATUS(CL_INVALID_PROGRAM);
    PUZZLER_STATUS(CL_INVALID_PROGRAM_EXECUTABLE);
    PUZZLER_STATUS(CL_INVALID_KERNEL_NAME);
    PUZZLER_STATUS(CL_INVALID_KERNEL_DEFINITION);
    PUZZLER_STATUS(CL_INVALID_KERNEL);
    PUZZLER_STATUS(CL_INVALID_ARG_INDEX);
    PUZZLER_STATUS(CL_INVALID_ARG_VALUE);
    PUZZLER_STATUS(CL_INVALID_ARG_SIZE);
    PUZZLER_STATUS(CL_INVALID_KERNEL_ARGS);
    PUZZLER_STATUS(CL_INVALID_WORK_DIMENSION);
    PUZZLER_STATUS(CL_INVALID_WORK_GROUP_SIZE);
    PUZZLER_STATUS(CL_INVALID_WORK_ITEM_SIZE);
    PUZZLER_STATUS(CL_INVALID_GLOBAL_OFFSET);
    PUZZLER_STATUS(CL_INVALID_EVENT_WAIT_LIST);
    PUZZLER_STATUS(CL_INVALID_EVENT);
    PUZZLER_STATUS(CL_INVALID_OPERATION);
    PUZZLER_STATUS(CL_INVALID_BUFFER_SIZE);
    PUZZLER_STATUS(CL_INVALID_GLOBAL_WORK_SIZE);
    PUZZLER_STATUS(CL_INVALID_PROPERTY);
    PUZZLER_STATUS(CL_PLATFORM_NOT_FOUND_KHR);
    case nvidia_illegal_access:
      return "an illegal memory access";
    default:
      return "an unknown status";
  }
#undef PUZZLER_STATUS
}

bool may_be_kernel_fault(cl_int status) {
  return status == CL_OUT_OF_RESOURCES || status == CL_INVALID_COMMAND_QUEUE ||
         status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST || status == nvidia_illegal_access;
}

}  // namespace

std::string status_name(cl_int status) { return fmt::format("{} ({})", bare_name(status), status); }

bool is_out_of_memory(cl_int status) {
  return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;
}

void fail_call(cl_int status, std::string_view call, std::string_view details) {
  std::string message = fmt::format("{} failed with {}", call, status_name(status));
  if (!details.empty()) message += fmt::format(": {}", details);
  if (const std::string last = recorded_enqueues(); may_be_kernel_fault(status) && !last.empty()) {
    message += last +
               "\nA GPU reports a kernel's stray read or write this way, often in a later call. "
               "Try --debug, then --debug=deep with a small size.";
  }
  throw Error(is_out_of_memory(status) ? ErrorKind::device_memory : ErrorKind::device, message);
}

std::string to_string(Site site) { return fmt::format("{}:{}", site.file, site.line); }

}  // namespace puzzler::ocl
