#include "host/machine.hpp"

#include <sys/resource.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <memory>

#include "base/numbers.hpp"
#include "base/text.hpp"

namespace puzzler {
namespace {

std::uint64_t host_limit_bytes = unlimited;
int chosen_threads = 0;

/// The tightest limit on a control group and its ancestors.
std::uint64_t group_limit(const std::filesystem::path& root, std::filesystem::path group,
                          const char* file) {
  std::uint64_t least = unlimited;
  for (;; group = group.parent_path()) {
    std::uint64_t limit = 0;
    if (std::ifstream(root / group.relative_path() / file) >> limit) least = std::min(least, limit);
    if (!group.has_relative_path()) return least;
  }
}

std::uint64_t measure_capacity() {
  std::uint64_t capacity = proc_bytes("/proc/meminfo", "MemAvailable").value_or(unlimited);
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::vector<std::string_view> parts = split(line, ':');
    if (parts.size() != 3) continue;
    if (parts[1].empty()) {
      capacity = std::min(capacity, group_limit("/sys/fs/cgroup", parts[2], "memory.max"));
    } else if (parts[1] == "memory") {
      capacity = std::min(capacity,
                          group_limit("/sys/fs/cgroup/memory", parts[2], "memory.limit_in_bytes"));
    }
  }
  rlimit address_space{};
  if (getrlimit(RLIMIT_AS, &address_space) == 0) {
    capacity = std::min<std::uint64_t>(capacity, address_space.rlim_cur);
  }
  return capacity;
}

/// An arena can only have more threads than cores if the global limit is raised too.
struct Threads {
  explicit Threads(int count)
      : limit(tbb::global_control::max_allowed_parallelism, count), arena(count) {}
  tbb::global_control limit;
  tbb::task_arena arena;
};

}  // namespace

std::string proc_value(const char* path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const std::string_view text = line;
    const std::size_t colon = text.find(':');
    if (colon != std::string_view::npos && trim(text.substr(0, colon)) == key) {
      return std::string(trim(text.substr(colon + 1)));
    }
  }
  return {};
}

std::optional<std::uint64_t> proc_bytes(const char* path, std::string_view key) {
  const std::string value = proc_value(path, key);
  if (value.empty()) return std::nullopt;
  return std::stoull(value) * 1024;
}

std::uint64_t host_capacity_bytes() {
  static const std::uint64_t capacity = measure_capacity();
  return std::min(capacity, host_limit_bytes);
}

void limit_host_capacity(std::uint64_t bytes) { host_limit_bytes = bytes; }

std::string advice_on_address_space() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return {};
  return fmt::format(
      " `ulimit -v` allows only {}. That counts libraries and threads' stacks too, and an OpenCL "
      "driver needs 512 MiB or more.",
      format_size(limit.rlim_cur));
}

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string cpu_name() {
  static const std::string name = proc_value("/proc/cpuinfo", "model name");
  return name.empty() ? "host CPU" : name;
}

int thread_count() {
  return chosen_threads > 0 ? chosen_threads : tbb::info::default_concurrency();
}

void set_thread_count(int count) { chosen_threads = count; }

void without_threads(const std::function<void()>& work) { tbb::task_arena(1).execute(work); }

void with_threads(const std::function<void()>& work) {
  static std::unique_ptr<Threads> threads;
  if (!threads || threads->arena.max_concurrency() != thread_count()) {
    threads.reset();
    threads = std::make_unique<Threads>(thread_count());
  }
  threads->arena.execute(work);
}

}  // namespace puzzler
