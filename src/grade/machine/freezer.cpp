#include "grade/machine/freezer.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <csignal>
#include <fstream>

#include "base/numbers.hpp"
#include "grade/machine/processes.hpp"

namespace puzzler::grade {
namespace {

/// What follows `label` in a thread's status; "" if the thread has gone.
std::string_view after(std::string_view status, std::string_view label) {
  const std::size_t start = status.find(label);
  return start == std::string_view::npos ? "" : status.substr(start + label.size());
}

/// Children first, since they do the work.
void signal_all(const std::vector<pid_t>& family, int signal) {
  for (std::size_t i = family.size(); i-- > 0;) kill(family[i], signal);
}

/// The innermost process and its parent, which in a sandbox inherits every orphan. The processes
/// outside must stay awake, to end the sandbox if the grader dies.
std::vector<pid_t> founders_of(pid_t root) {
  const std::vector<pid_t> family = family_of(root);
  for (std::size_t i = family.size(); i-- > 0;) {
    if (std::vector<pid_t> branch = family_of(family[i]); branch.size() > 1) return branch;
  }
  return {root};
}

}  // namespace

Freezer::Freezer(pid_t root) : founders_(founders_of(root)) {}

Freezer::Sweep Freezer::sweep() const {
  Sweep found{family_of(founders_.front())};
  for (const pid_t process : found.family) {
    for (const pid_t thread : threads_of(process)) {
      std::string status;
      std::getline(std::ifstream(fmt::format("/proc/{}/task/{}/status", process, thread)), status,
                   '\0');
      found.switches[thread] = std::strtoull(
          std::string(after(status, "\nvoluntary_ctxt_switches:")).c_str(), nullptr, 10);
      const std::string_view state = after(status, "\nState:\t");
      if (state.empty() || state.find_first_of("TZX") == 0) continue;
      found.running.push_back(process);
      found.last_seen_running = now_seconds();
    }
  }
  return found;
}

std::optional<double> Freezer::freeze(double deadline) {
  double moment = now_seconds();
  signal_all(founders_, SIGSTOP);
  // Twice with none running, since a thread says that it has stopped just before it is counted.
  for (int still_sweeps = 0; still_sweeps < 2;) {
    sched_yield();  // A thread needs a core to stop on.
    frozen_ = sweep();
    still_sweeps = frozen_.running.empty() ? still_sweeps + 1 : 0;
    signal_all(frozen_.running, SIGSTOP);
    moment = std::max(moment, frozen_.last_seen_running);
    if (still_sweeps == 0 && moment > deadline) return std::nullopt;
  }
  return moment;
}

bool Freezer::has_held() const {
  const Sweep now = sweep();
  return now.running.empty() && now.switches == frozen_.switches;
}

void Freezer::thaw() const { signal_all(frozen_.family, SIGCONT); }

}  // namespace puzzler::grade
