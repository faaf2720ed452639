// Where a solve's time goes on the devices, by kernel and by buffer.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace puzzler::layer {

struct Activity {
  std::string kind;  ///< kernel, upload, download, copy, fill, map or other.
  std::string name;
  std::uint64_t count = 0;
  std::uint64_t bytes = 0;
  double seconds = 0;
};

struct Breakdown {
  std::vector<Activity> activities;  ///< The longest first.
  /// How long at least one command was running. Commands can overlap, so it may be below their sum.
  double busy_seconds = 0;
};

/// A command on a device, or a pause on the host. Its moments are by now_seconds().
struct Span {
  std::string kind;  ///< As an Activity's; or for a pause, set-up or counting.
  std::string name;
  std::uint64_t bytes = 0;
  double queued = 0;
  double start = 0;
  double end = 0;

  [[nodiscard]] bool is_command() const { return kind != "set-up" && kind != "counting"; }
};

/// The layer must have been configured to time commands.
void start_breakdown();
std::vector<Span> take_spans();
Breakdown break_down(std::vector<Span> all);
inline Breakdown take_breakdown() { return break_down(take_spans()); }

/// These are for the layer itself.
void begin_spans();
void note_span(Span span);

/// Notes the time for which it lives, unless that is brief or `kind` is empty.
class Pause {
 public:
  explicit Pause(std::string_view kind);
  Pause(const Pause&) = delete;
  Pause& operator=(const Pause&) = delete;
  ~Pause();

 private:
  std::string_view kind_;
  double start_;
};

}  // namespace puzzler::layer
