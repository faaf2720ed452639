// Runs a program under `puzzler debug`, and reads its report.
#pragma once

#include "base/json.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::test {

/// The folder of the programs that are built from tests/programs.
inline const std::string programs = "build/tests/programs/";

struct Debugged : Result {
  Json report;
};

Debugged debug(const std::string& command, const std::string& flags = "");

/// Exit status 0, and no finding.
testing::AssertionResult is_clean(const Debugged& run);
/// The same, with at least one launch, and with none of the checks of --sanitize left out.
testing::AssertionResult is_wholly_clean(const Debugged& run);

}  // namespace puzzler::test
