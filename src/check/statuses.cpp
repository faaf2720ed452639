#include "check/statuses.hpp"

#include "check/codes.hpp"

namespace puzzler::check {

std::string_view usual_cause(std::int32_t status) {
  switch (status) {
    case CL_PLATFORM_NOT_FOUND_KHR:
      return "no OpenCL driver is registered; `puzzler doctor` says what to do";
    case CL_DEVICE_NOT_FOUND:
      return "this platform has no device of that type; `puzzler devices` lists them all";
    case CL_INVALID_CONTEXT:
      return "a call's queue, kernel, buffers and events must all be of one context";
    case CL_INVALID_PROGRAM_EXECUTABLE:
      return "the program has not been built for this device, or its build failed";
    case CL_INVALID_BINARY:
      return "the binary is damaged, or is for another device or driver";
    case CL_INVALID_EVENT_WAIT_LIST:
      return "the wait list must hold as many events as its count says, and be NULL if that is 0";
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
      return "a command that it waited for has failed";
    case CL_PROFILING_INFO_NOT_AVAILABLE:
      return "the queue needs CL_QUEUE_PROFILING_ENABLE, and the command must have finished";
    case CL_OUT_OF_RESOURCES:
      return "a GPU says this after an earlier kernel has strayed outside its memory, or when a "
             "group needs too many registers";
    default:
      return {};
  }
}

}  // namespace puzzler::check
