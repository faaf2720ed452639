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

/// The layer must have been configured to time commands.
void start_breakdown();
void note_command(std::string_view kind, const std::string& subject, std::uint64_t bytes,
                  double start, double end);
Breakdown take_breakdown();

}  // namespace puzzler::layer
