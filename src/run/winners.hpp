// The file in a project that keeps what `puzzler tune` found, for each engine and device.
#pragma once

#include "base/json.hpp"
#include "host/defines.hpp"
#include "run/placement.hpp"

namespace puzzler {

/// The whole file, checked. One that does not exist has no winners.
Json read_winners(const std::string& path);

/// Beside the engine's plugin. A built-in engine's is in the --kernel-dir, or is "" without one.
std::string winners_file(const Placement& placement);

/// What a winner is saved under: the model of the first device, or of the host's CPU.
std::string device_model(const Placement& placement);

struct Saved {
  /// Empty if there is no winner for this engine and device.
  Values values;
  /// The other devices that the engine has winners for, in quotes.
  std::vector<std::string> other_devices;
};

Saved saved_winner(const Placement& placement);

struct Winner {
  std::string engine;
  std::string device;
  Values values;
  /// For the reader: the size that it was tuned at, and its time there.
  std::uint32_t scale;
  double seconds;
};

/// Replaces only the winner for that engine and device.
void save_winner(const std::string& path, const Winner& winner);

/// Integers are numbers, and other values are strings.
Json value_json(const std::string& value);
Json values_json(const Values& values);
Values values_from(const Json& json);

}  // namespace puzzler
