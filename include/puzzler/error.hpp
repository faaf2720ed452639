// The one exception type that puzzler throws.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace puzzler {

/// What went wrong. `run_puzzle --json` reports it under the same name.
enum class ErrorKind {
  usage,          ///< A bad argument, variable or name.
  input,          ///< A malformed file, or an input that breaks its puzzle's rules.
  io,             ///< A file could not be read or written.
  memory,         ///< The problem does not fit in host memory.
  device,         ///< A device is missing, or its driver failed a call.
  device_memory,  ///< A buffer does not fit on the device.
  build,          ///< A kernel file is missing or does not compile.
  launch,         ///< A launch has the wrong arguments or an impossible range.
  transfer,       ///< A copy runs past the end of a buffer or a host array.
  debug,          ///< Debug mode found a fault.
  mismatch,       ///< The answer is wrong.
  engine,         ///< An engine threw something else, or is registered wrongly.
  crash,          ///< The process died.
  timeout,        ///< The time limit ran out.
  interrupted,    ///< The user stopped the run.
};

class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  [[nodiscard]] ErrorKind kind() const { return kind_; }

 private:
  ErrorKind kind_;
};

/// Throws an Error whose message is formatted by fmt.
template <class... Args>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(kind, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace puzzler
