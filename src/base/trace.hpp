// A timeline in the Chrome trace format, which Perfetto opens.
#pragma once

#include <string>
#include <string_view>

namespace puzzler {

/// Makes an empty trace, and returns the moment from which its times count. The file is valid JSON
/// after every span, so it survives a crash.
double create_trace(const std::string& path);
/// Sends this process's spans there. Any number of processes may share one trace.
void join_trace(const std::string& path, double origin);
bool tracing();

/// Adds a span, timed by now_seconds(), to the track called `track`.
void trace_span(std::string_view track, std::string_view name, double start, double end,
                std::string_view detail = {});

/// Adds a span that ends now to this thread's track.
void trace_host_span(std::string_view name, double start);

}  // namespace puzzler
