// A timeline in the Chrome trace format, which Perfetto opens.
#pragma once

#include <string>
#include <string_view>

namespace puzzler {

/// The file is valid JSON after every span, so it survives a crash.
void start_trace(const std::string& path);
bool tracing();

/// Adds a span, timed by now_seconds(), to the track called `track`.
void trace_span(std::string_view track, std::string_view name, double start, double end,
                std::string_view detail = {});

/// Adds a span that ends now to this thread's track.
void trace_host_span(std::string_view name, double start);

/// A step of the run: names it in the flight recorder, and times it in the trace.
class Stage {
 public:
  /// `activity` completes "while ...".
  explicit Stage(std::string activity);

  /// Returns the seconds since the stage began.
  double end();

 private:
  std::string activity_;
  double start_;
};

}  // namespace puzzler
