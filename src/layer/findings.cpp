#include "layer/findings.hpp"

#include <mutex>

#include "puzzler/error.hpp"

namespace puzzler::ocl {
namespace {

std::mutex finding_mutex;
std::optional<std::string> first_finding;

}  // namespace

void report_finding(const std::string& message) {
  const std::lock_guard lock(finding_mutex);
  if (!first_finding) first_finding = message;
  throw Error(ErrorKind::debug, message);
}

std::optional<std::string> take_finding() {
  const std::lock_guard lock(finding_mutex);
  return std::exchange(first_finding, std::nullopt);
}

}  // namespace puzzler::ocl
