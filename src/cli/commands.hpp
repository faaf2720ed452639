// The subcommands of `puzzler`.
#pragma once

#include "cli/arguments.hpp"

namespace puzzler::cli {

void devices_command(const PuzzlerArguments& arguments);
void doctor_command(const PuzzlerArguments& arguments);
void bench_command(const PuzzlerArguments& arguments);
void score_command(const PuzzlerArguments& arguments);

}  // namespace puzzler::cli
