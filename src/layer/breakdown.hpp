// Where a solve's time goes on the devices, by kernel and by buffer.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace puzzler::ocl {

struct Activity {
  std::string kind;  ///< kernel, upload, download, copy or fill.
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

/// The devices must have been opened with Settings::profile.
void start_breakdown();
bool breaking_down();
void note_command(std::string_view call, const std::string& subject, std::uint64_t bytes,
                  double start, double end);
Breakdown take_breakdown();

}  // namespace puzzler::ocl
