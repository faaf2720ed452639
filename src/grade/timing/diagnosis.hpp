// Running a failure again, untimed and confined, under `puzzler debug --sanitize`.
#pragma once

#include "grade/machine/machine.hpp"
#include "grade/timing/job.hpp"
#include "grade/timing/questions.hpp"

namespace puzzler::grade {

/// `command` solves the input file on its standard input, in `cell`. The submission could write
/// the result itself, so that is only ever shown, and changes no mark.
Diagnosis diagnose(const Machine& machine, const fs::path& cell, const Words& command,
                   const Question& question, bool was_timeout);

}  // namespace puzzler::grade
