// What every program does around its own work: streams, errors and the exit status.
#pragma once

#include <functional>

#include "base/file.hpp"
#include "cli/arguments.hpp"
#include "run/supervisor.hpp"

namespace puzzler::cli {

/// The body of main(). Logs whatever `body` throws, under `tag`, and returns 0 or 1.
int run_program(const char* tag, const std::function<void()>& body);

/// The real standard output. Descriptor 1 is pointed at standard error, so that no printf, in an
/// engine or in a kernel, can corrupt a result.
File& results();
/// The same, but refused if it is a terminal.
File& binary_results();

/// Throws a supervised run's failure, if it had one. An interrupt ends the program by its signal,
/// so that a shell loop around it stops too.
void rethrow(const Supervised& run);

/// If there were too few arguments: prints the usage, then `listing()` as a result, and exits
/// with 1.
void stop_for_usage(const CommonArguments& arguments, std::string (*listing)() = nullptr);

}  // namespace puzzler::cli
