#include "base/errors.hpp"

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace puzzler {

std::string_view name_of(ErrorKind kind) {
  switch (kind) {
    // clang-format off
    case ErrorKind::usage:         return "usage";
    case ErrorKind::input:         return "input";
    case ErrorKind::io:            return "io";
    case ErrorKind::memory:        return "memory";
    case ErrorKind::device:        return "device";
    case ErrorKind::device_memory: return "device_memory";
    case ErrorKind::build:         return "build";
    case ErrorKind::launch:        return "launch";
    case ErrorKind::transfer:      return "transfer";
    case ErrorKind::debug:         return "debug";
    case ErrorKind::mismatch:      return "mismatch";
    case ErrorKind::engine:        return "engine";
    case ErrorKind::crash:         return "crash";
    case ErrorKind::timeout:       return "timeout";
    case ErrorKind::interrupted:   return "interrupted";
      // clang-format on
  }
  return "engine";
}

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {ErrorKind::memory, "out of host memory"};
  } catch (const std::filesystem::filesystem_error& error) {
    return {ErrorKind::io, error.what()};
  } catch (const std::exception& other) {
    return {ErrorKind::engine, fmt::format("uncaught exception: {}", other.what())};
  } catch (...) {
    return {ErrorKind::engine, "uncaught exception, not derived from std::exception"};
  }
}

void fail_with_errno(std::string_view what) {
  fail(ErrorKind::io, "{}: {}", what, std::generic_category().message(errno));
}

}  // namespace puzzler
