// What the watched processes were last doing and what was found in them, kept in memory that their
// supervisor can still read after a crash.
#pragma once

#include <sys/types.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "check/checks.hpp"
#include "check/finding.hpp"

namespace puzzler::layer {

/// A string that lives wholly inside the record, and is safe to read if half written.
template <std::size_t capacity>
class Text {
 public:
  void set(std::string_view text) {
    length_ = std::min(text.size(), capacity);
    std::copy_n(text.begin(), length_, letters_.begin());
  }
  [[nodiscard]] std::string_view get() const {
    return {letters_.data(), std::min(length_, capacity)};
  }

 private:
  std::size_t length_ = 0;
  std::array<char, capacity> letters_{};
};

/// What `puzzler debug` asks of the layer in each process.
struct Orders {
  Limits limits{};
  bool log = false;
  std::uint32_t ignored_kinds = 0;  ///< A bit for each check::Kind.
  Text<4096> trace{};
  double trace_origin = 0;
  check::Checks sanitize{};
  Text<4096> cache_folder{};
  Text<4096> saves{};
  /// For `puzzler profile`, which times and counts in place of the checks.
  Text<4096> journal_folder{};

  [[nodiscard]] bool ignores(check::Kind kind) const {
    return (ignored_kinds >> static_cast<unsigned>(kind) & 1) != 0;
  }
};

/// Starts a fresh record, and names it in the environment for the programs that this one starts.
void share_record(const Orders& orders);
/// Null unless this process runs under `puzzler debug`.
const Orders* orders();
/// Whether what this process writes to standard error goes where its supervisor's does.
bool shares_standard_error();
/// Call before forking, so that the child shares the record.
void open_record();

// ---- What each process was last doing -----------------------------------------------------------

struct Enqueue {
  std::string_view call;
  std::string_view subject;
  std::string_view file;
  int line = 0;
  bool is_kernel = false;
  std::uint64_t group_items = 0;  ///< 0 if the driver chooses.
};

/// `activity` completes "while ...".
void record_activity(std::string_view activity);
/// Takes tens of nanoseconds.
void record_enqueue(const Enqueue& enqueue);
/// Counts the commands that are known to be running.
void record_running(int change);
/// Notes one that an `int` cannot index.
void record_buffer(std::string_view name, std::uint64_t elements);
void record_clean_exit();

struct Flight {
  pid_t process = 0;
  std::string activity = "starting";
  /// Lines that name the last enqueue and the last kernel, each after a newline; "" if none.
  std::string enqueues{};
  std::string kernel{};
  check::Place place{};
  std::uint64_t group_items = 0;
  bool was_running = false;
  /// The name of the last buffer that had over 2^31 elements.
  std::string huge_buffer{};
};

Flight flight_of(pid_t process);
/// Of the processes that have queued a command, and are not known to have ended well.
std::vector<Flight> open_flights();

// ---- What was found -----------------------------------------------------------------------------

struct Remark {
  enum Sort : std::uint8_t { finding, note, unchecked } sort;
  /// For a note or for what went unchecked, its kind means nothing.
  check::Finding what;
  bool printed = false;
};

/// Returns whether it is the first with this key. A later one only adds to that one's count.
bool record_remark(std::string_view key, const Remark& remark);
void record_call();
void record_launch();

struct Tally {
  bool saw_calls;
  std::uint64_t launches;
  std::vector<Remark> remarks;
  /// For want of room.
  std::uint64_t dropped_findings;
};

Tally tally();

}  // namespace puzzler::layer
