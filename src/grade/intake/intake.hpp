// Taking a copy of a submission, and building it.
#pragma once

#include "grade/intake/roster.hpp"
#include "grade/machine/sandbox.hpp"

namespace puzzler::grade {

/// Copies or clones the submission, unless an earlier run did, and saves its source record. One
/// that could not be had is tried again by every run.
void fetch(const Plan& plan, const Submission& submission);

/// Builds the copy in a fresh cell. Returns the build record: `kind`, `commit`, and a `verdict`
/// with its `message` and `log` if there is nothing to run.
Json build(const Plan& plan, const Sandbox& sandbox, const std::string& name);

inline constexpr const char* build_command = "mkdir -p bin && make";

}  // namespace puzzler::grade
