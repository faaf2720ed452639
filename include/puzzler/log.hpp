// Messages and progress. Both go to standard error.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string_view>
#include <utility>

namespace puzzler {

enum class LogLevel { fatal, error, info, verbose, debug };

namespace detail {
bool log_wants(LogLevel level);
void log_text(LogLevel level, std::string_view text);
}  // namespace detail

/// Logs a message if the program's LOG_LEVEL admits it. Safe from any thread.
template <class... Args>
void log_line(LogLevel level, fmt::format_string<Args...> format, Args&&... args) {
  if (detail::log_wants(level)) {
    detail::log_text(level, fmt::format(format, std::forward<Args>(args)...));
  }
}

/// Says how far a long computation has got; shown only on a terminal. Call it from an outer loop.
void report_progress(std::uint64_t done, std::uint64_t total);

}  // namespace puzzler
