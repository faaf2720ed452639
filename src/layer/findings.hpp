// Faults that debug mode has found. They are kept as well as thrown, so that an engine which
// catches the exception still fails.
#pragma once

#include <optional>
#include <string>

namespace puzzler::ocl {

/// Throws ErrorKind::debug.
[[noreturn]] void report_finding(const std::string& message);

/// The first finding since the last call.
std::optional<std::string> take_finding();

}  // namespace puzzler::ocl
