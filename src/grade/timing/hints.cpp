#include "grade/timing/hints.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <regex>

#include "base/process.hpp"
#include "base/text.hpp"

namespace puzzler::grade {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view platform_advice =
    "The grader's device is platform 0 and the only one there is, and it may not be a GPU. Follow "
    "HPCE_SELECT_PLATFORM and HPCE_SELECT_DEVICE, and do not ask for another index or type.";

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
     "tbb::atomic was removed from oneTBB in 2021. "
     "std::atomic replaces it, but cannot be copied, so a vector of them must be made at its full "
     "size. Or the instructor can put the old headers back, with \"build\": {\"old_tbb\": true} in "
     "the config."},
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
     {"clBuildProgram failed", "CL_BUILD_PROGRAM_FAILURE", "does not compile"},
     "A kernel does not compile on the grader's device. The compiler's message names the line."},
    {"crashed",
     {"CL_DEVICE_NOT_FOUND", "CL_INVALID_PLATFORM", "CL_INVALID_DEVICE_TYPE"},
     platform_advice},
    {"crashed",
     {"bad_alloc", "of memory"},
     "It ran out of memory before any output was accepted. Look for a size that is read before it "
     "is set, or that wraps."},
    {"crashed",
     {"no kernel file", "load cl file", "LoadSource"},
     "A kernel file was not found. Submit it, and open it by a path relative to the submission's "
     "folder."},
    {"crashed",
     {"signal 11", "signal 7"},
     "That is a stray read or write. `gdb --args` before the command below stops at it."},
    {"missing",
     {"has no engine"},
     "Register an engine of exactly that name, and check that the checkout is for this puzzle's "
     "year."},
    {"timeout",
     {""},
     "Not even the smallest input finished. Look for an endless loop, or a barrier that some "
     "work-items miss."},
};

/// For the kinds of finding whose message is the cause.
const std::map<std::string, std::string_view> finding_advice{
    {"transfer", "A copy between the host and the device is at fault"},
    {"lifetime", "An OpenCL object is used after its release"},
    {"call", "An OpenCL call breaks the rules"},
    {"read_only", "A kernel writes to a read-only buffer"},
    {"out_of_bounds", "A kernel strays outside its memory"},
    {"uninitialised", "Memory is read before anything has written it"},
    {"race", "Work-items race for one place in memory"},
    {"barrier", "Only part of a group reaches a barrier"},
    {"arithmetic", "A kernel divides by zero, or overflows a signed integer"},
};

/// "FILE:LINE" where a source picks a platform by a number other than 0; or "".
std::string fixed_platform_in(const fs::path& folder) {
  constexpr std::size_t longest_line = 400;
  const std::regex choice(
      R"(plat\w*\s*(\[|\.at\s*\()\s*[1-9]\s*[\])]|platform\w{0,8}\s*=\s*[1-9]\s*;)");
  const std::regex declaration(R"((cl_platform_id|cl::platform)\s+\w+\s*\[|^(//|\*)|num|count)");
  const Words endings{".c", ".cc", ".cpp", ".cxx", ".h", ".hpp"};
  std::error_code unreadable;
  for (fs::recursive_directory_iterator entry(folder, unreadable), end; entry != end;
       entry.increment(unreadable)) {
    if (!is_regular_file(entry->symlink_status()) || entry->file_size() > 1 << 20 ||
        std::ranges::count(endings, entry->path().extension().string()) == 0)
      continue;
    std::ifstream file(entry->path());
    std::size_t number = 1;
    for (std::string line; std::getline(file, line); ++number) {
      const std::string text = lower_case(trim(line).substr(0, longest_line));
      if (text.find("plat") != std::string::npos && std::regex_search(text, choice) &&
          !std::regex_search(text, declaration))
        return fmt::format("{}:{}", entry->path().lexically_relative(folder).string(), number);
    }
  }
  return {};
}

std::string first_hint(std::string_view verdict, std::string_view evidence) {
  for (const Hint& hint : hints) {
    for (const std::string_view sign : hint.signs) {
      if (hint.verdict == verdict && evidence.find(sign) != std::string_view::npos)
        return std::string(hint.advice);
    }
  }
  return {};
}

}  // namespace

std::string hint_for(const JobRecord& job, const fs::path& sources) {
  const Diagnosis diagnosis = job.diagnosis.value_or(Diagnosis{});
  for (const Finding& finding : diagnosis.findings) {
    if (const auto advice = finding_advice.find(finding.kind); advice != finding_advice.end()) {
      return fmt::format(
          "{}{}, as the sanitizer's finding shows.", advice->second,
          finding.line ? fmt::format(", at {}:{}", finding.file, *finding.line) : "");
    }
  }
  // A program that carries on after a failed call goes wrong in any way.
  if (std::string hint = first_hint("crashed", diagnosis.failed_calls); !hint.empty()) return hint;
  if (job.diagnosis && job.accepted == 0 && diagnosis.launches == 0 && job.verdict == "crashed") {
    if (const std::string place = fixed_platform_in(sources); !place.empty())
      return fmt::format("{} picks a platform by its number. {}", place, platform_advice);
    if (job.log.find("(which is 1) >= this->size() (which is 1)") != std::string::npos)
      return "It asked for item 1 of a list of one, perhaps of platforms. " +
             std::string(platform_advice);
  }
  return first_hint(job.verdict, job.message + "\n" + job.log);
}

}  // namespace puzzler::grade
