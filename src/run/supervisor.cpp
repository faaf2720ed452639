#include "run/supervisor.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <memory>

#include "base/errors.hpp"
#include "base/file.hpp"
#include "base/numbers.hpp"
#include "run/endings.hpp"

namespace puzzler {
namespace {

using Task = std::function<void(const Post&)>;

/// The time limit of some work, and how often it has been started again. The child shares it.
struct Allowance {
  std::atomic<double> seconds;
  std::atomic<std::uint64_t> renewals;
};

std::shared_ptr<Allowance> shared_allowance(double seconds) {
  void* const memory =
      mmap(nullptr, sizeof(Allowance), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) fail_with_errno("cannot map the supervisor's memory");
  return {new (memory) Allowance{seconds, 0}, [](Allowance* it) { munmap(it, sizeof *it); }};
}

/// In a child, that of its own work.
std::shared_ptr<Allowance> own_allowance;

/// The child's messages to its parent. Each is a tag, text and a zero byte.
class Channel {
 public:
  enum Tag : char { post = 'P', failure = 'F', done = 'D' };

  void send(Tag tag, std::string text) {
    std::replace(text.begin(), text.end(), '\0', ' ');
    file_.write(static_cast<char>(tag) + text + '\0');
    if (own_allowance) ++own_allowance->renewals;
  }

  /// Returns whether the work came to its end, by returning or by throwing.
  bool receive(Supervised& result) {
    file_.seek(0);
    const std::string all = file_.read_rest(unlimited);
    bool ended = false;
    for (std::size_t start = 0, end = 0; (end = all.find('\0', start)) != std::string::npos;
         start = end + 1) {
      const std::string text = all.substr(start + 1, end - start - 1);
      if (all[start] == post) result.post = text;
      if (all[start] == failure) result.failure.emplace(ErrorKind(text[0] - 'a'), text.substr(1));
      ended = all[start] != post;
    }
    return ended;
  }

  void run(const Task& work) {
    try {
      work([this](const std::string& text) { send(post, text); });
      send(done, "");
    } catch (...) {
      const Error error = current_error();
      send(failure,
           static_cast<char>('a' + static_cast<int>(error.kind())) + std::string(error.what()));
    }
  }

 private:
  File file_ = File::in_memory("the supervisor's channel");
};

[[noreturn]] void be_child(pid_t parent, const BlockedSignals& signals, Channel& channel,
                           const Task& work) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  std::signal(SIGTTOU, SIG_IGN);  // It is now a background process, but still logs to the terminal.
  signals.restore();
  channel.run(work);
  std::cout.flush();
  std::fflush(nullptr);
  _exit(0);  // Without destructors: drivers hang or crash in theirs after a kernel's fault.
}

constexpr int ended = 0;
constexpr int out_of_time = -1;

/// Returns `ended`, `out_of_time`, or the signal that asks for a stop. Does not reap the child.
int wait_for_child(pid_t child, const BlockedSignals& signals, double deadline) {
  for (;;) {
    siginfo_t info{};
    waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT);
    if (info.si_pid == child) return ended;
    const double left = deadline - now_seconds();
    if (left <= 0) return out_of_time;

    const int signal = signals.wait(left);
    if (signal == SIGTSTP) {
      kill(-child, SIGSTOP);
      raise(SIGSTOP);
      kill(-child, SIGCONT);
    } else if (signal > 0 && signal != SIGCHLD) {
      return signal;
    }
  }
}

/// The same, but each message from the child starts its allowance again.
int wait_while_posting(pid_t child, const BlockedSignals& signals, const Allowance& allowance) {
  std::uint64_t seen = 0;
  for (double start = now_seconds();;) {
    const double before = now_seconds();
    const int cause = wait_for_child(child, signals, before + 0.05);
    if (cause != out_of_time) return cause;
    if (now_seconds() > before + 1) start = now_seconds();  // It was suspended, as by Ctrl-Z.
    const bool is_late = now_seconds() - start >= allowance.seconds;
    const std::uint64_t renewals = allowance.renewals;
    if (std::exchange(seen, renewals) != renewals) {
      start = now_seconds();
    } else if (is_late) {
      return out_of_time;
    }
  }
}

/// Ends the child and whatever it started, and returns its wait status.
int end_process_group(pid_t child) {
  kill(-child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  while (waitpid(-child, nullptr, 0) > 0) {
  }
  return status;
}

Error crash_error(int status, const layer::Flight& flight) {
  if (!WIFSIGNALED(status)) {
    return {ErrorKind::crash, fmt::format("the process exited with status {} while {}{}",
                                          WEXITSTATUS(status), flight.activity, flight.enqueues)};
  }
  return {ErrorKind::crash,
          crash_message(WTERMSIG(status), flight,
                        "If a kernel strayed outside a buffer, --sanitize names the line.")};
}

}  // namespace

void allow_seconds(double seconds) {
  if (!own_allowance) return;
  ++own_allowance->renewals;  // First, or a shorter limit could be applied to the time before it.
  own_allowance->seconds = seconds;
}

Supervised supervise(const Task& work, std::optional<double> timeout_seconds, Limit limit) {
  Supervised result;
  Channel channel;
  layer::open_record();
  if (under_debugger()) {
    channel.run(work);
    channel.receive(result);
    return result;
  }

  const BlockedSignals signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP};
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  std::fflush(nullptr);
  const double seconds = timeout_seconds.value_or(INFINITY);
  const std::shared_ptr<Allowance> allowance = shared_allowance(seconds);
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) fail_with_errno("cannot start a process");
  if (child == 0) {
    own_allowance = allowance;
    be_child(parent, signals, channel, work);
  }
  setpgid(child, child);

  const int cause = limit == Limit::whole ? wait_for_child(child, signals, now_seconds() + seconds)
                                          : wait_while_posting(child, signals, *allowance);
  const int status = end_process_group(child);
  const layer::Flight flight = layer::flight_of(child);
  result.used_opencl = !flight.enqueues.empty();
  if (channel.receive(result) && cause <= 0) return result;

  if (cause == ended) {
    result.failure = crash_error(status, flight);
  } else if (cause == out_of_time) {
    result.failure.emplace(ErrorKind::timeout, timeout_message(allowance->seconds, flight));
  } else {
    result.interrupt = cause;
    result.failure.emplace(ErrorKind::interrupted,
                           fmt::format("interrupted while {}{}", flight.activity, flight.enqueues));
  }
  return result;
}

}  // namespace puzzler
