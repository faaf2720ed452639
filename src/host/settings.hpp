// What the PUZZLER_ variables and their flags decide. Whatever needs them is given them.
#pragma once

#include <string>
#include <string_view>

#include "base/limits.hpp"
#include "check/checks.hpp"
#include "host/defines.hpp"

namespace puzzler {

enum class DebugMode { off, on, deep };

struct Settings {
  std::string device = "auto";
  int threads = 0;  ///< 0 means one for each core.
  DebugMode debug = DebugMode::off;
  check::Checks sanitize{};
  std::string saves{};
  bool profile = false;  ///< Commands are timed, for a breakdown.
  Limits limits{};
  std::string kernel_folder{};
  std::string cache_folder{};  ///< Empty means no program cache.
  Values defines{};

  /// Whether the layer checks every command.
  [[nodiscard]] bool checks() const {
    return debug != DebugMode::off || sanitize.any() || !saves.empty();
  }
};

DebugMode parse_debug_mode(std::string_view text);

}  // namespace puzzler
