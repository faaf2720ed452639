#include "grade/machine/load.hpp"

#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <sstream>
#include <thread>

#include "base/numbers.hpp"
#include "grade/machine/processes.hpp"

namespace puzzler::grade {
namespace {

cpu_set_t our_cores() {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  return cores;
}

double others_seconds() {
  const cpu_set_t cores = our_cores();
  double ticks = 0;
  std::ifstream file("/proc/stat");
  for (std::string line; std::getline(file, line) && line.starts_with("cpu");) {
    if (line[3] == ' ') continue;
    std::istringstream numbers(line.substr(3));
    std::size_t core = 0;
    std::array<double, 8> spent{};
    numbers >> core;
    for (double& value : spent) numbers >> value;
    const auto [user, nice, system, idle, waiting, interrupts, soft_interrupts, stolen] = spent;
    if (CPU_ISSET(core, &cores)) ticks += user + nice + system + stolen;
  }
  double seconds = ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
  for (const pid_t process : family_of(getpid())) seconds -= usage_of(process).cpu_seconds;
  return seconds;
}

}  // namespace

LoadMeter::LoadMeter() : start_(now_seconds()), others_seconds_(others_seconds()) {
  // bubblewrap does not wait for all that it starts. That time is ours only if we inherit them.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

double LoadMeter::seconds() const { return now_seconds() - start_; }

bool LoadMeter::was_busy() const {
  const cpu_set_t cores = our_cores();
  const double tolerated_cores = std::max(0.25, 0.04 * CPU_COUNT(&cores));
  return others_seconds() - others_seconds_ > tolerated_cores * std::max(seconds(), least_seconds);
}

bool await_quiet(double seconds) {
  for (const double deadline = now_seconds() + seconds; now_seconds() < deadline;) {
    const LoadMeter meter;
    std::this_thread::sleep_for(std::chrono::duration<double>(2 * LoadMeter::least_seconds));
    if (!meter.was_busy()) return true;
  }
  return false;
}

}  // namespace puzzler::grade
