#include "host/log.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <mutex>

namespace puzzler {
namespace {

struct Log {
  std::string tag = "puzzler";
  LogLevel level = LogLevel::info;
  std::function<void(double)> progress;
  std::mutex progress_mutex;
};

Log& the_log() {
  static Log log;
  return log;
}

}  // namespace

void set_log_tag(std::string tag) { the_log().tag = std::move(tag); }
void set_log_level(LogLevel most_detailed) { the_log().level = most_detailed; }
void set_progress_sink(std::function<void(double)> sink) { the_log().progress = std::move(sink); }

bool detail::log_wants(LogLevel level) { return level <= the_log().level; }

void detail::log_text(LogLevel level, std::string_view text) {
  const std::chrono::duration<double> time = std::chrono::system_clock::now().time_since_epoch();
  // Course scripts parse the prefix, so each line of a long message carries it.
  std::string lines;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    lines += fmt::format("[{}], {:.2f}, {}, {}\n", the_log().tag, time.count(),
                         static_cast<int>(level), text.substr(start, end - start));
    start = end + 1;
  }
  std::fwrite(lines.data(), 1, lines.size(), stderr);
  std::fflush(stderr);
}

void report_progress(std::uint64_t done, std::uint64_t total) {
  if (!the_log().progress || total == 0) return;
  const std::lock_guard lock(the_log().progress_mutex);
  the_log().progress(static_cast<double>(done) / static_cast<double>(total));
}

}  // namespace puzzler
