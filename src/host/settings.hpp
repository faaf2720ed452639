// What the PUZZLER_ variables and their flags decide, for the whole process.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/numbers.hpp"

namespace puzzler {

enum class DebugMode { off, on, deep };

/// Caps laid over the real hardware's limits.
struct Limits {
  std::uint64_t max_alloc = unlimited;
  std::uint64_t global_mem = unlimited;
  std::uint64_t local_mem = unlimited;
  std::uint64_t constant_mem = unlimited;
  std::uint64_t work_group = unlimited;
  std::uint64_t launch_items = unlimited;
  std::uint64_t launch_groups = unlimited;
  std::uint64_t host_mem = unlimited;
};

struct Settings {
  std::string device = "auto";
  int threads = 0;  ///< 0 means one for each core.
  DebugMode debug = DebugMode::off;
  bool profile = false;  ///< Queues can time their commands, for a breakdown.
  Limits limits{};
  std::string kernel_folder{};
  std::string cache_folder{};  ///< Empty means no program cache.
};

const Settings& settings();
/// Devices that are already open keep the limits they were opened with.
void configure(Settings settings);

Limits parse_limits(std::string_view text);
DebugMode parse_debug_mode(std::string_view text);

}  // namespace puzzler
