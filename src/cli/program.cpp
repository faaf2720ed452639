#include "cli/program.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "base/errors.hpp"
#include "cli/progress.hpp"
#include "host/log.hpp"

namespace puzzler::cli {
namespace {

struct UsageShown {};

void prepare_streams() {
  // Writes then fail with an error that can be reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Otherwise the next file opened would take a closed stream's place. Writes to these fail.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
  results();
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
}

}  // namespace

int run_program(const char* tag, const std::function<void()>& body) {
  set_log_tag(tag);
  try {
    prepare_streams();
    show_progress_on_terminal();
    try {
      body();
    } catch (const TextRequested& request) {
      results().write(request.text);
    }
    return 0;
  } catch (const UsageShown&) {
    return 1;
  } catch (...) {
    log_line(LogLevel::fatal, "{}", current_error().what());
    return 1;
  }
}

File& results() {
  static File file(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "standard output");
  return file;
}

File& binary_results() {
  if (results().is_terminal()) {
    fail(ErrorKind::usage,
         "standard output is a terminal, but the result is binary: redirect it with > FILE");
  }
  return results();
}

void rethrow(const Supervised& run) {
  if (!run.failure) return;
  if (run.failure->kind() == ErrorKind::timeout || run.interrupt != 0) clear_progress();
  if (run.interrupt != 0) {
    log_line(LogLevel::fatal, "{}", run.failure->what());
    std::raise(run.interrupt);
  }
  throw Error(*run.failure);
}

void stop_for_usage(const CommonArguments& arguments, std::string (*listing)()) {
  if (arguments.usage.empty()) return;
  std::fputs(arguments.usage.c_str(), stderr);
  if (listing != nullptr) {
    apply(arguments.options);
    results().write(listing());
  }
  throw UsageShown{};
}

}  // namespace puzzler::cli
