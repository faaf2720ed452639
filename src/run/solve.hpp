// Running an engine on an input, with set-up timed apart from the solve.
#pragma once

#include <functional>

#include "puzzler/opencl.hpp"
#include "run/placement.hpp"

namespace puzzler {

struct Solution {
  Document output;
  double seconds;
};

/// An engine that is ready to solve one input, any number of times.
class Solver {
 public:
  /// Opens the devices and builds the kernels. `input` must outlive the Solver.
  Solver(const EngineEntry& engine, const Document& input, Startup startup = Startup::counted);

  [[nodiscard]] const Placement& placement() const { return placement_; }
  [[nodiscard]] double setup_seconds() const { return setup_seconds_; }

  /// Timed from the input in host memory to the output in host memory. Throws ErrorKind::debug if
  /// debug mode finds a fault.
  Solution solve();

 private:
  void open_devices();
  Solution run_engine();
  Solution run_and_debug();
  void turn_to_host(const Error& reason);

  const Document& input_;
  Placement placement_{};
  std::vector<Device> devices_;
  double setup_seconds_ = 0;
};

}  // namespace puzzler
