// Deciding which engine runs, and where.
#pragma once

#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "host/settings.hpp"
#include "model/document.hpp"
#include "runtime/device/hardware.hpp"

namespace puzzler {

/// Whether `.opt` should count the time that it takes to open a GPU.
enum class Startup { counted, ignored };

struct Placement {
  const EngineEntry* engine;  ///< Never an `.opt`.
  Settings settings{};
  std::vector<ocl::Hardware> hardware{};  ///< Empty on the host.
  /// `.opt` chose the device unasked, so may still turn to the host.
  bool is_guess = false;

  [[nodiscard]] std::string device() const;
  [[nodiscard]] std::string driver() const;
};

/// Loads the OpenCL drivers only if the engine needs them, or might be faster for them.
Placement place(const EngineEntry& engine, const Document& input, const Settings& settings,
                Startup startup);

/// If `engine` will use a device whatever the input, opens that on another thread. Null stands for
/// any `.opt`. A failure is left for the Solver to meet.
std::jthread open_devices_meanwhile(const EngineEntry* engine, const Settings& settings);

/// Roughly how long the puzzle's `.tbb` or `.opencl` would take there, if its `.opt` can say.
std::optional<double> forecast_seconds(const Placement& placement, const Document& input);

}  // namespace puzzler
