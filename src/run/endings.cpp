#include "run/endings.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "base/text.hpp"
#include "host/machine.hpp"

namespace puzzler {

bool under_debugger() {
  const std::string tracer = "/proc/" + proc_value("/proc/self/status", "TracerPid") + "/status";
  const std::string name = proc_value(tracer.c_str(), "Name");
  return name.find("gdb") != std::string::npos || name.find("lldb") != std::string::npos;
}

BlockedSignals::BlockedSignals(std::initializer_list<int> numbers) {
  std::signal(SIGCHLD, SIG_DFL);
  sigemptyset(&blocked_);
  sigaddset(&blocked_, SIGCHLD);
  for (const int number : numbers) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&blocked_, number);
  }
  sigprocmask(SIG_BLOCK, &blocked_, &before_);
}

void BlockedSignals::restore() const { sigprocmask(SIG_SETMASK, &before_, nullptr); }

int BlockedSignals::wait(double seconds, siginfo_t* info) const {
  double whole = 0;
  const double fraction = std::modf(std::min(seconds, 3600.0), &whole);
  const timespec time{static_cast<time_t>(whole), static_cast<long>(fraction * 1e9)};
  return sigtimedwait(&blocked_, info, &time);
}

std::string index_advice(const layer::Flight& flight) {
  if (flight.huge_buffer.empty()) return "";
  return fmt::format(
      "\nBuffer '{}' has over 2^31 elements, where a 32-bit index wraps: use a long or a size_t.",
      flight.huge_buffer);
}

std::string crash_message(int signal, const layer::Flight& flight, std::string_view stray_advice) {
  std::string advice = "`gdb --args` before the command stops at the crash.";
  if (!flight.kernel.empty()) {
    advice = fmt::format(
        "{} On a CPU device, large private arrays can also overflow the stack, which holds those "
        "of a whole group{}: use smaller groups, or `ulimit -s`. For a fault in host code, put "
        "`gdb --args` before the command.",
        stray_advice, flight.group_items > 0 ? fmt::format(" ({} items)", flight.group_items) : "");
  }
  if (!flight.kernel.empty() && !flight.huge_buffer.empty())
    advice = fmt::format("{} {}", trim(index_advice(flight)), stray_advice);
  if (signal == SIGKILL) advice = "The system does this when it runs out of memory.";
  if (signal == SIGABRT || signal == SIGSEGV) advice += advice_on_address_space();
  return fmt::format("crashed with signal {} ({}) while {}{}\n{}", signal, strsignal(signal),
                     flight.activity, flight.enqueues, advice);
}

std::string timeout_message(double seconds, const layer::Flight& flight) {
  return fmt::format("the time limit of {} ran out while {}{}", format_seconds(seconds),
                     flight.activity, flight.enqueues);
}

}  // namespace puzzler
