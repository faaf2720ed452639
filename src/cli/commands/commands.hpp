// The subcommands of `puzzler`.
#pragma once

#include "cli/arguments.hpp"

namespace puzzler::cli {

void devices_command(const PuzzlerArguments& arguments);
void doctor_command(const PuzzlerArguments& arguments);
void new_command(const PuzzlerArguments& arguments);
void check_command(const PuzzlerArguments& arguments);
void tune_command(const PuzzlerArguments& arguments);
void debug_command(const PuzzlerArguments& arguments);
void profile_command(const PuzzlerArguments& arguments);
void show_command(const PuzzlerArguments& arguments);
void bench_command(PuzzlerArguments arguments);
void score_command(const PuzzlerArguments& arguments);
void grade_command(const PuzzlerArguments& arguments);
void grade_task_command(const PuzzlerArguments& arguments);

}  // namespace puzzler::cli
