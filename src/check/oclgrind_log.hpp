// Reads the log of Oclgrind, the simulator behind deep debug mode.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "check/finding.hpp"

namespace puzzler::check {

/// Gives "file:line: its text" for a line as the compiler named it.
using LineQuoter = std::function<std::string(const Place&)>;

/// One entry for each fault and line, however many work-items met it.
Finding oclgrind_finding(std::string_view log, const std::string& kernel, const LineQuoter& quote);

}  // namespace puzzler::check
