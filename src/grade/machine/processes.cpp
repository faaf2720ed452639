#include "grade/machine/processes.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "base/text.hpp"
#include "host/machine.hpp"

namespace puzzler::grade {

std::vector<pid_t> threads_of(pid_t process) {
  std::vector<pid_t> threads;
  std::error_code ended;
  for (std::filesystem::directory_iterator entry(fmt::format("/proc/{}/task", process), ended), end;
       entry != end; entry.increment(ended))
    threads.push_back(std::stoi(entry->path().filename()));
  return threads;
}

std::vector<pid_t> family_of(pid_t root) {
  std::vector<pid_t> family{root};
  for (std::size_t i = 0; i < family.size(); ++i) {
    for (const pid_t thread : threads_of(family[i])) {
      std::ifstream children(fmt::format("/proc/{}/task/{}/children", family[i], thread));
      for (pid_t child = 0; children >> child;) family.push_back(child);
    }
  }
  return family;
}

Usage usage_of(pid_t process) {
  std::string line;
  if (!std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), line, '\0')) return {};
  // The fields after the name, which may itself hold anything.
  const std::vector<std::string_view> fields =
      split(std::string_view(line).substr(line.rfind(')') + 2), ' ');
  const auto number = [&](std::size_t i) { return std::stoull(std::string(fields.at(i))); };
  const auto ticks = static_cast<double>(number(11) + number(12) + number(13) + number(14));
  return {number(21) * getpagesize(), ticks / static_cast<double>(sysconf(_SC_CLK_TCK))};
}

std::uint64_t own_bytes_of(pid_t process) {
  // A process can make that file unreadable.
  return proc_bytes(fmt::format("/proc/{}/smaps_rollup", process).c_str(), "Pss")
      .value_or(usage_of(process).resident_bytes);
}

}  // namespace puzzler::grade
