#include "grade/machine/watched.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <ctime>
#include <fstream>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "grade/machine/processes.hpp"
#include "host/machine.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {
namespace {

constexpr double census_seconds = 0.1;
constexpr double weighing_seconds = 1;

/// The watch wakes every few milliseconds.
constexpr double shortest_pause_seconds = 0.25;
constexpr int max_extensions = 8;

/// A clock that runs only while this process does not.
double idle_seconds() { return now_seconds() - static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

}  // namespace

std::uint64_t disk_use(const fs::path& folder, std::uint64_t enough) {
  constexpr std::uint64_t least_per_file = 4096;
  std::uint64_t bytes = 0;
  std::error_code changed;
  for (fs::recursive_directory_iterator
           entry(folder, fs::directory_options::skip_permission_denied, changed),
       end;
       entry != end && bytes <= enough; entry.increment(changed)) {
    if (struct stat status{}; lstat(entry->path().c_str(), &status) == 0)
      bytes +=
          std::max<std::uint64_t>({least_per_file, 1UL * status.st_size, 512UL * status.st_blocks});
  }
  return bytes;
}

// The failure's words cannot tell: git does not always give the cause, and a build can print any.
void require_room(const fs::path& folder, const Limits& limits, std::string_view failure) {
  const std::uint64_t promised = mebibytes(limits.disk_mib);
  const std::uint64_t room = space(folder.parent_path()).available + disk_use(folder, promised);
  if (room >= promised) return;
  fail(ErrorKind::io,
       "the grader's disk is too full: {} had room for {}, but a submission may use {}. So this "
       "counts as the machine's fault, and costs no marks: {}\n"
       "Free some space or lower limits.disk_mib, and run the same command again.",
       quote(folder.string()), format_size(room), format_size(promised), shorten(failure, 400));
}

Watched::Watched(const Invocation& invocation, const Limits& limits, fs::path folder)
    : process(invocation),
      limits_(limits),
      folder_(std::move(folder)),
      next_census_(now_seconds() + census_seconds),
      next_weighing_(now_seconds() + weighing_seconds) {
  // Should it outrun the watch, the system is to end it rather than the grader.
  std::ofstream(fmt::format("/proc/{}/oom_score_adj", process.id())) << 1000;
}

void Watched::take_census() {
  const std::vector<pid_t> family = family_of(process.id());
  const std::uint64_t memory =
      limits_.memory_mib > 0 ? mebibytes(limits_.memory_mib) : host_capacity_bytes() / 2;
  const auto is_over = [&](const auto& bytes_of) {
    std::uint64_t bytes = 0;
    for (const pid_t member : family) bytes += bytes_of(member);
    return bytes > memory;
  };
  if (static_cast<double>(family.size()) > limits_.processes) {
    breach_ = fmt::format("started more than the limit of {} processes", limits_.processes);
  } else if (is_over([](pid_t member) { return usage_of(member).resident_bytes; }) &&
             is_over(own_bytes_of)) {
    breach_ = fmt::format("used more than the limit of {} of memory", format_size(memory));
    is_over_memory_ = true;
  }
  next_census_ = now_seconds() + census_seconds;
}

void Watched::weigh_folder() {
  const std::uint64_t disk = mebibytes(limits_.disk_mib);
  if (!folder_.empty() && disk_use(folder_, disk) > disk)
    breach_ = fmt::format("filled more than the limit of {} of disk", format_size(disk));
  next_weighing_ = now_seconds() + weighing_seconds;
}

void Watched::inspect() {
  take_census();
  if (next_census_ >= next_weighing_) weigh_folder();
}

bool Watched::is_in_breach() {
  const std::uint64_t log = mebibytes(limits_.log_mib);
  if (process.log.total_bytes() > log)
    breach_ = fmt::format("printed more than the limit of {}", format_size(log));
  if (now_seconds() >= next_census_) take_census();
  if (now_seconds() >= next_weighing_) weigh_folder();
  return !breach_.empty();
}

Process::Stop Watched::run_until(double deadline, const std::function<bool()>& satisfied) {
  double last_look = idle_seconds();
  double pause = 0;
  const auto was_paused = [&] {
    const double before = std::exchange(last_look, idle_seconds());
    if (last_look - before >= shortest_pause_seconds) pause += last_look - before;
    return pause > 0;
  };
  for (;;) {
    const Process::Stop stop = process.run_until(
        deadline, [&] { return was_paused() || (satisfied && satisfied()) || is_in_breach(); });
    stopped_seconds = now_seconds();
    if (was_paused() && stop != Process::Stop::ended && breach_.empty()) {
      if (++pauses <= max_extensions) deadline += pause;
      pause = 0;
      if (pauses <= max_extensions || stopped_seconds < deadline) continue;
      return Process::Stop::deadline;
    }
    if (pause > 0) ++pauses;
    if (stop == Process::Stop::ended && !is_in_breach()) weigh_folder();
    return breach_.empty() ? stop : Process::Stop::satisfied;
  }
}

std::string Watched::ending() const {
  if (!breach_.empty()) return breach_;
  const int signal = process.status() - 128;
  if (signal == SIGXFSZ)
    return fmt::format("wrote a file past the limit of {}",
                       format_size(mebibytes(limits_.disk_mib)));
  return signal > 0 && signal < NSIG
             ? fmt::format("died of signal {} ({})", signal, strsignal(signal))
             : fmt::format("exited with status {}", process.status());
}

}  // namespace puzzler::grade
