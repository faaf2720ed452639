#include "layer/oclgrind.hpp"

#include <cstdlib>
#include <filesystem>

#include "base/file.hpp"
#include "base/numbers.hpp"
#include "layer/findings.hpp"
#include "layer/oclgrind_log.hpp"
#include "runtime/launch/launch.hpp"

namespace puzzler::ocl {
namespace {

File& log_file() {
  static File file = File::in_memory("Oclgrind's log");
  return file;
}

}  // namespace

void use_oclgrind() {
  if (!std::filesystem::exists(PUZZLER_OCLGRIND_ICD)) {
    fail(ErrorKind::device,
         "--debug=deep needs Oclgrind, but {} is missing. Install it with `sudo apt install "
         "oclgrind`.",
         PUZZLER_OCLGRIND_ICD);
  }
  setenv("OCL_ICD_VENDORS", PUZZLER_OCLGRIND_ICD, 1);
  setenv("OCLGRIND_LOG", fmt::format("/proc/self/fd/{}", log_file().descriptor()).c_str(), 1);
  setenv("OCLGRIND_DATA_RACES", "1", 1);
  setenv("OCLGRIND_UNINITIALIZED", "1", 1);
}

void check_oclgrind_log(const Launch& launch) {
  const std::string log = log_file().read_rest(unlimited);
  if (log.empty()) return;
  report_finding(fmt::format("{}: Oclgrind found faults in kernel '{}':{}", to_string(launch.site),
                             launch.kernel.name,
                             condense_oclgrind_log(log, launch.program.source())));
}

}  // namespace puzzler::ocl
