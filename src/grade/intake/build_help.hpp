// What the config adds to every build.
#pragma once

#include "grade/intake/layout.hpp"
#include "grade/term/rules.hpp"

namespace puzzler::grade {

/// It changes if the help does, and is "" if there is none.
std::string fingerprint_of_help(const TermRules& rules);

/// Lays the instructor's files over a cell's work, and puts what else is needed in its cache.
/// Returns a shell command that builds the work with all of the help.
std::string lend_help(const BuildHelp& help, const fs::path& cell);

}  // namespace puzzler::grade
