#include "run/watched_program.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <cstring>
#include <fstream>

#include "base/errors.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "host/installation.hpp"
#include "host/machine.hpp"
#include "run/endings.hpp"

namespace puzzler {
namespace {

void prepend(const char* name, const std::string& value) {
  const std::string rest = variable(name);
  setenv(name, (rest.empty() ? value : value + ":" + rest).c_str(), 1);
}

void prepare_environment(const layer::Orders& orders) {
  layer::share_record(orders);
  std::string library = prefix_folder() / "lib/libpuzzler_layer.so";
  // LD_PRELOAD cannot quote these.
  if (library.find_first_of(" :") != std::string::npos) {
    library = fmt::format("/proc/{}/fd/{}/libpuzzler_layer.so", getpid(),
                          open((prefix_folder() / "lib").c_str(), O_PATH));
  }
  prepend("LD_PRELOAD", library);
  // Its saved binaries have no source to instrument.
  if (orders.sanitize.any() || !orders.journal_folder.get().empty())
    setenv("PYOPENCL_NO_CACHE", "1", 1);
  prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
}

[[noreturn]] void become(const WatchedProgram& program) {
  std::vector<char*> words;
  for (const std::string& word : program.words) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  dup2(program.standard_output, STDOUT_FILENO);
  for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_DFL);
  execvp(words.front(), words.data());
  fmt::print(stderr, "puzzler: cannot run {}: {}\n", quote(words.front()), std::strerror(errno));
  _exit(126);
}

void record(check::Kind kind, const std::string& message, const layer::Flight& flight) {
  layer::record_remark(fmt::format("{} {}", name_of(kind), flight.process),
                       {layer::Remark::finding, {kind, message, flight.kernel, "", flight.place}});
}

/// Orphans come to this process, so ending its children until there are none ends them all.
void end_descendants() {
  for (bool any = true; any;) {
    any = false;
    std::ifstream children(fmt::format("/proc/self/task/{}/children", getpid()));
    for (pid_t child = 0; children >> child; any = true) {
      kill(child, SIGKILL);
      waitpid(child, nullptr, 0);
    }
  }
}

/// The process most likely to be the one that hangs.
layer::Flight busiest_flight(pid_t child) {
  layer::Flight chosen = layer::flight_of(child);
  for (const layer::Flight& flight : layer::open_flights()) {
    if (kill(flight.process, 0) == 0 && !chosen.was_running) chosen = flight;
  }
  return chosen;
}

/// Of the others' ends, only the record can tell.
void account_for_others(pid_t known) {
  for (const layer::Flight& flight : layer::open_flights()) {
    if (flight.process == known) continue;
    if (kill(flight.process, 0) == 0) {
      layer::record_remark(
          "running",
          {layer::Remark::unchecked, {.kind = {}, .message = "processes that are still running"}});
    } else if (flight.was_running) {
      record(check::Kind::crash,
             fmt::format("process {} died while a command ran{}", flight.process, flight.enqueues),
             flight);
    }
  }
}

bool is_crash(int signal) {
  return signal != SIGINT && signal != SIGTERM && signal != SIGHUP && signal != SIGQUIT &&
         signal != SIGPIPE;
}

/// Returns the child's wait status, or nothing at the deadline.
std::optional<int> wait_for(pid_t child, const BlockedSignals& signals, double deadline) {
  for (;;) {
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended != child) continue;
      while (waitpid(-1, nullptr, WNOHANG) > 0) {
      }
      return status;
    }
    if (now_seconds() >= deadline) return std::nullopt;
    siginfo_t info{};
    const int signal = signals.wait(deadline - now_seconds(), &info);
    // What the terminal sends reaches the whole group by itself.
    if (signal > 0 && signal != SIGCHLD && info.si_code != SI_KERNEL) kill(child, signal);
  }
}

int supervise_program(const WatchedProgram& program) {
  const BlockedSignals signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT};
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t child = fork();
  if (child < 0) fail_with_errno("cannot start a process");
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signals.restore();
    become(program);
  }

  const double seconds = program.timeout_seconds.value_or(INFINITY);
  const std::optional<int> status = wait_for(child, signals, now_seconds() + seconds);
  if (!status) {
    const layer::Flight flight = busiest_flight(child);
    record(check::Kind::timeout, timeout_message(seconds, flight), flight);
    kill(child, SIGKILL);
    end_descendants();
    return 128 + SIGKILL;
  }
  if (!WIFSIGNALED(*status)) {
    account_for_others(child);
    return WEXITSTATUS(*status);
  }
  const int signal = WTERMSIG(*status);
  const layer::Flight flight = busiest_flight(child);
  if (is_crash(signal)) {
    const bool sanitizes = program.orders.sanitize.any();
    record(
        check::Kind::crash,
        "the program " +
            crash_message(
                signal, flight,
                sanitizes ? ""
                          : "If a kernel strayed far outside a buffer, --sanitize names the line."),
        flight);
    account_for_others(child);
  } else if (signal != SIGPIPE) {
    layer::record_remark(
        "stopped", {layer::Remark::note, {.kind = {}, .message = "interrupted" + flight.enqueues}});
  }
  return 128 + signal;
}

}  // namespace

void run_watched(const WatchedProgram& program, const std::function<void(int)>& conclude) {
  if (const std::string path = find_program(program.words.front());
      access(path.c_str(), X_OK) != 0) {
    const bool is_here = access(program.words.front().c_str(), X_OK) == 0;
    fail(ErrorKind::usage, "there is no program {} that can be run{}", quote(program.words.front()),
         is_here ? "; for the one in this folder, put ./ before it" : "");
  }
  prepare_environment(program.orders);
  if (!under_debugger()) return conclude(supervise_program(program));

  const BlockedSignals signals{SIGHUP, SIGINT};
  const pid_t parent = getpid();
  if (fork() != 0) {
    signals.restore();
    become(program);
  }
  prctl(PR_SET_PDEATHSIG, SIGHUP);
  while (getppid() == parent) static_cast<void>(signals.wait(1));
  conclude(0);
}

}  // namespace puzzler
