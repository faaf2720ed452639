#include "base/trace.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <map>
#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>

#include "base/file.hpp"
#include "base/flight_recorder.hpp"
#include "base/numbers.hpp"

namespace puzzler {
namespace {

class Trace {
 public:
  explicit Trace(const std::string& path) : file_(File::create(path)) {
    append(R"({"traceEvents":[)"
           "\n"
           R"({"ph":"M","pid":1,"name":"process_name","args":{"name":"puzzler"}})");
  }

  void span(std::string_view track, std::string_view name, double start, double end,
            std::string_view detail) {
    const std::lock_guard lock(mutex_);
    const auto [entry, is_new] = tracks_.emplace(track, tracks_.size() + 1);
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
  void add(const nlohmann::json& event) {
    append(",\n" + event.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  }

  /// Writes over the closing brackets, and closes them again.
  void append(const std::string& text) {
    file_.seek(end_);
    file_.write(text + "\n]}\n");
    end_ += text.size();
  }

  File file_;
  std::mutex mutex_;
  std::map<std::string, std::size_t> tracks_;
  std::uint64_t end_ = 0;
  double origin_ = now_seconds();
};

std::unique_ptr<Trace> trace;

}  // namespace

void start_trace(const std::string& path) { trace = std::make_unique<Trace>(path); }
bool tracing() { return trace != nullptr; }

void trace_span(std::string_view track, std::string_view name, double start, double end,
                std::string_view detail) {
  if (trace) trace->span(track, name, start, end, detail);
}

void trace_host_span(std::string_view name, double start) {
  if (!trace) return;
  const double end = now_seconds();
  trace->span(gettid() == getpid() ? "host" : fmt::format("host thread {}", gettid()), name, start,
              end, {});
}

Stage::Stage(std::string activity) : activity_(std::move(activity)) {
  record_activity(activity_);
  start_ = now_seconds();
}

double Stage::end() {
  const double seconds = now_seconds() - start_;
  trace_host_span(activity_, start_);
  return seconds;
}

}  // namespace puzzler
