// The flags and variables that the programs share, as typed, and what they mean.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/settings.hpp"

namespace puzzler::cli {

struct Options {
  std::string device{};
  std::string threads{};
  std::string debug{};
  std::string sanitize{};
  std::vector<std::string> saves{};
  std::string limits{};
  std::string trace{};
  std::string kernel_dir{};
  std::string cache_dir{};
  std::vector<std::string> plugins{};
  bool profile = false;
  std::vector<std::string> defines{};
};

/// Checks the options, prepares the process and loads the plugins. It may run a driver's code.
Settings apply(const Options& options);

/// Empty if there is to be none.
std::string cache_folder(const Options& options);
/// The list for the layer, once it has been checked.
std::string saves(const Options& options);

/// The flags that reproduce these options and the variables behind them, each after a space.
std::string repeat_flags(const Options& options);

void apply_log_level(const std::string& text);
std::uint32_t parse_scale(const std::string& text);
/// From --seed, else DT10_DET_SEED, else at random.
std::uint32_t choose_seed(const std::optional<std::string>& flag);
double parse_seconds(const std::string& text, std::string_view flag);
std::optional<double> parse_timeout(const std::optional<std::string>& flag);

/// Refuses a file that `flag` could not write, or whose name lacks `extension`, before any work.
void require_destination(const std::string& path, std::string_view flag,
                         std::string_view extension);

}  // namespace puzzler::cli
