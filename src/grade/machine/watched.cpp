#include "grade/machine/watched.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <map>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "host/machine.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {
namespace {

constexpr double census_seconds = 0.1;
constexpr double weighing_seconds = 1;

struct Census {
  std::uint64_t processes = 0;
  std::uint64_t resident_bytes = 0;
};

/// Of `root` and its descendants. An orphan in a sandbox stays among them.
Census take_census(pid_t root) {
  std::multimap<pid_t, std::pair<pid_t, std::uint64_t>> children;
  std::vector<std::pair<pid_t, std::uint64_t>> pending;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    const auto id = static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
    std::string line;
    if (id == 0 || !std::getline(std::ifstream(entry.path() / "stat"), line, '\0')) continue;
    // The fields after the name, which may itself hold anything.
    const std::vector<std::string_view> fields =
        split(std::string_view(line).substr(line.rfind(')') + 2), ' ');
    const std::uint64_t bytes = std::stoull(std::string(fields.at(21))) * getpagesize();
    children.emplace(std::stoi(std::string(fields.at(1))), std::pair(id, bytes));
    if (id == root) pending.emplace_back(id, bytes);
  }
  Census census;
  while (!pending.empty()) {
    const auto [id, bytes] = pending.back();
    pending.pop_back();
    ++census.processes;
    census.resident_bytes += bytes;
    while (const auto child = children.extract(id)) pending.push_back(child.mapped());
  }
  return census;
}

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

std::string Watched::find_breach(bool thorough) {
  if (process.log.total_bytes() > mebibytes(limits_.log_mib))
    return fmt::format("printed more than the limit of {}",
                       format_size(mebibytes(limits_.log_mib)));
  if (now_seconds() >= next_census_) {
    const Census census = take_census(process.id());
    next_census_ = now_seconds() + census_seconds;
    const std::uint64_t memory =
        limits_.memory_mib > 0 ? mebibytes(limits_.memory_mib) : host_capacity_bytes() / 2;
    if (static_cast<double>(census.processes) > limits_.processes)
      return fmt::format("started more than the limit of {} processes", limits_.processes);
    if (census.resident_bytes > memory)
      return fmt::format("used more than the limit of {} of memory", format_size(memory));
  }
  if (!folder_.empty() && (thorough || now_seconds() >= next_weighing_)) {
    const std::uint64_t disk = mebibytes(limits_.disk_mib);
    if (disk_use(folder_, disk) > disk)
      return fmt::format("filled more than the limit of {} of disk", format_size(disk));
    next_weighing_ = now_seconds() + weighing_seconds;
  }
  return {};
}

Process::Stop Watched::run_until(double deadline, const std::function<bool()>& satisfied) {
  const Process::Stop stop = process.run_until(deadline, [&] {
    if (satisfied && satisfied()) return true;
    breach_ = find_breach(false);
    return !breach_.empty();
  });
  stopped_seconds = now_seconds();
  if (stop == Process::Stop::ended) breach_ = find_breach(true);
  return breach_.empty() ? stop : Process::Stop::satisfied;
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
