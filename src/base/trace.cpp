#include "base/trace.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <map>
#include <mutex>

#include "base/file.hpp"
#include "base/json.hpp"
#include "base/numbers.hpp"

namespace puzzler {
namespace {

constexpr std::string_view closing = "\n]}\n";

class Trace {
 public:
  Trace(const std::string& path, double origin)
      : file_(open(path.c_str(), O_WRONLY | O_CLOEXEC), path), origin_(origin) {}

  void span(std::string_view track, std::string_view name, double start, double end,
            std::string_view detail) {
    const std::lock_guard lock(mutex_);
    // Each process has tracks of its own.
    const std::size_t unused_id = std::size_t{100} * getpid() + tracks_.size();
    const auto [entry, is_new] = tracks_.emplace(track, unused_id);
    const std::size_t id = entry->second;
    if (is_new) {
      add({{"ph", "M"},
           {"pid", 1},
           {"tid", id},
           {"name", "thread_name"},
           {"args", {{"name", track}}}});
    }
    add({{"ph", "X"},
         {"pid", 1},
         {"tid", id},
         {"name", name},
         {"ts", (start - origin_) * 1e6},
         {"dur", (end - start) * 1e6},
         {"args", {{"detail", detail}}}});
  }

 private:
  /// Writes over the closing brackets, and closes them again.
  void add(const Json& event) {
    flock(file_.descriptor(), LOCK_EX);
    lseek(file_.descriptor(), -static_cast<off_t>(closing.size()), SEEK_END);
    file_.write(fmt::format(",\n{}{}", to_text(event), closing));
    flock(file_.descriptor(), LOCK_UN);
  }

  File file_;
  double origin_;
  std::mutex mutex_;
  std::map<std::string, std::size_t> tracks_;
};

Trace* trace = nullptr;  // Never destroyed: a program's own destructors may still add spans.

}  // namespace

double create_trace(const std::string& path) {
  std::string text = R"({"traceEvents":[)"
                     "\n"
                     R"({"ph":"M","pid":1,"name":"process_name","args":{"name":"puzzler"}})";
  File::create(path).write(text.append(closing));
  return now_seconds();
}

void join_trace(const std::string& path, double origin) {
  delete std::exchange(trace, new Trace(path, origin));
}

bool tracing() { return trace != nullptr; }

void trace_span(std::string_view track, std::string_view name, double start, double end,
                std::string_view detail) {
  if (trace != nullptr) trace->span(track, name, start, end, detail);
}

void trace_host_span(std::string_view name, double start) {
  if (trace == nullptr) return;
  const double end = now_seconds();
  trace->span(gettid() == getpid() ? "host" : fmt::format("host thread {}", gettid()), name, start,
              end, {});
}

}  // namespace puzzler
