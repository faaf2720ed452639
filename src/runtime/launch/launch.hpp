// One call of Device::launch, as the checks see it.
#pragma once

#include "puzzler/log.hpp"
#include "runtime/program/program.hpp"

namespace puzzler::ocl {

struct Launch {
  Program& program;
  Kernel& kernel;
  Site site;
  const Range& range;
  std::span<const detail::Argument> arguments;

  [[nodiscard]] const Hardware& hardware() const { return program.context().hardware; }

  /// Logs the first warning about each kernel.
  void warn(std::string_view message) const {
    if (std::exchange(kernel.warned, true)) return;
    log_line(LogLevel::error, "{}: warning about kernel '{}': {}", to_string(site), kernel.name,
             message);
  }

  /// `advice` follows the fault's reason.
  void require(const check::Verdict& fault, std::string_view advice = {}) const {
    if (fault) refuse("{}{}", fault->reason, advice);
  }

  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) const {
    fail(ErrorKind::launch, "{}: cannot launch kernel '{}': {}", to_string(site), kernel.name,
         fmt::format(format, std::forward<Args>(args)...));
  }
};

}  // namespace puzzler::ocl
