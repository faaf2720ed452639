// Runs work in a child process, since a crash in a driver cannot be caught and a kernel that has
// started cannot be stopped.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "puzzler/error.hpp"

namespace puzzler {

struct Supervised {
  /// What the work posted last.
  std::string post;
  /// What it threw; or ErrorKind::crash, timeout or interrupted, naming its last enqueue.
  std::optional<Error> failure{};
  /// The signal by which the user stopped it, or 0.
  int interrupt = 0;
  /// Whether it queued any OpenCL command.
  bool used_opencl = false;
};

using Post = std::function<void(const std::string&)>;

/// What a time limit is for: all of the work, or the time from each post to the next.
enum class Limit { whole, each_post };

/// Call before this process has used OpenCL or TBB, whose threads a child would lack. On return the
/// child's whole process group is gone. Under gdb or lldb the work runs in this process instead,
/// and without a time limit, so that the debugger stops at a crash.
Supervised supervise(const std::function<void(const Post&)>& work,
                     std::optional<double> timeout_seconds, Limit limit = Limit::whole);

/// For work under Limit::each_post: from now on, this is its time limit.
void allow_seconds(double seconds);

}  // namespace puzzler
