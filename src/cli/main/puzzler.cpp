#include "cli/commands/commands.hpp"
#include "cli/listings.hpp"
#include "cli/program.hpp"

namespace puzzler::cli {
namespace {

void dispatch(const PuzzlerArguments& arguments) {
  stop_for_usage(arguments);
  apply_log_level(arguments.level);
  if (arguments.command == "devices") return devices_command(arguments);
  if (arguments.command == "doctor") return doctor_command(arguments);
  if (arguments.command == "new") return new_command(arguments);
  if (arguments.command == "check") return check_command(arguments);
  if (arguments.command == "tune") return tune_command(arguments);
  if (arguments.command == "debug") return debug_command(arguments);
  if (arguments.command == "profile") return profile_command(arguments);
  if (arguments.command == "show") return show_command(arguments);
  if (arguments.command == "grade") return grade_command(arguments);
  if (arguments.command == "grade-task") return grade_task_command(arguments);
  if (arguments.command == "bench") return bench_command(arguments);
  apply(arguments.options);
  results().write(full_listing());
}

}  // namespace
}  // namespace puzzler::cli

int main(int argc, char** argv) {
  using namespace puzzler::cli;
  return run_program("puzzler", [&] { dispatch(parse_puzzler(Argv(argv, argc))); });
}
