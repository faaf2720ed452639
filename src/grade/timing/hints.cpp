#include "grade/timing/hints.hpp"

#include <vector>

namespace puzzler::grade {
namespace {

struct Hint {
  std::string_view verdict;
  std::vector<std::string_view> signs;  ///< Any one will do.
  std::string_view advice;
};

/// The first that fits is given.
const std::vector<Hint> hints{
    {"build_failed",
     {"tbb/atomic.h", "tbb::atomic", "‘atomic’ in namespace ‘tbb’",
      "‘atomic’ is not a member of ‘tbb’", "'atomic' in namespace 'tbb'"},
     "tbb::atomic was removed from oneTBB in 2021. Include <atomic>, and use std::atomic."},
    {"build_failed",
     {"task_scheduler_init"},
     "tbb::task_scheduler_init was removed from oneTBB in 2021. Delete it, or use "
     "tbb::global_control."},
    {"build_failed",
     {"CL/cl.hpp: No such"},
     "Khronos has replaced CL/cl.hpp. Include CL/opencl.hpp, or keep a copy of the old header in "
     "the submission."},
    {"build_failed",
     {"Could not resolve", "Network is unreachable"},
     "A build has no network. Keep all that it needs in the submission."},
    {"build_failed",
     {"No such file or directory", "No rule to make target"},
     "Check that every file was submitted, that its name has the same case, and that no path leads "
     "outside the submission."},
    {"wrong",
     {"not a puzzle file", "stray bytes", "more than an answer takes"},
     "Something else, such as a timing, was printed among the binary output. Print to standard "
     "error, not with std::cout or printf."},
    {"wrong",
     {"is empty", "before it had given an output"},
     "It reported success without an answer. Look for an exit(0), or for an error that is caught "
     "and ignored."},
    {"wrong",
     {"answers another input"},
     "The output belongs to an earlier input. No input is given twice."},
    {"crashed",
     {"undefined symbol", "unknown engine"},
     "The built-in engines are absent while a submission is graded."},
    {"crashed",
     {"clGetDeviceIDs", "DEVICE_NOT_FOUND", "INVALID_PLATFORM", "clGetPlatformIDs",
      "clCreateContext", "latform"},
     "The grader's device is platform 0 and the only one there is, and it may not be a GPU. Follow "
     "HPCE_SELECT_PLATFORM and "
     "HPCE_SELECT_DEVICE, and do not ask for another index or type."},
    {"crashed",
     {"no kernel file", "load cl file", "LoadSource"},
     "A kernel file was not found. Submit it, and open it by a path relative to the submission's "
     "folder."},
    {"crashed",
     {"signal 11", "signal 7"},
     "That is a stray read or write. In a project, `puzzler check` finds the smallest case, and "
     "--debug names a kernel's."},
    {"missing",
     {"has no engine"},
     "Register an engine of exactly that name, and check that the checkout is for this puzzle's "
     "year."},
    {"timeout",
     {""},
     "Not even the smallest input finished. Look for an endless loop, or a barrier that some "
     "work-items miss."},
};

}  // namespace

std::string hint_for(std::string_view verdict, std::string_view evidence) {
  for (const Hint& hint : hints) {
    for (const std::string_view sign : hint.signs) {
      if (hint.verdict == verdict && evidence.find(sign) != std::string_view::npos)
        return std::string(hint.advice);
    }
  }
  return {};
}

}  // namespace puzzler::grade
