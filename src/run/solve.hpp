// Running an engine on an input, with set-up timed apart from the solve.
#pragma once

#include <optional>

#include "host/defines.hpp"
#include "puzzler/opencl.hpp"
#include "run/placement.hpp"

namespace puzzler {

struct Solution {
  Document output;
  double seconds;
  /// Through our API or by calling it directly.
  bool used_opencl = false;
};

/// A plugin's engine could change its input, and so what its answer is checked against. It gets a
/// copy unless nothing here will check the answer. An `expected` one is for checking others with,
/// so --define does not reach its engine.
enum class Answer { checked, unchecked, expected };

/// An engine that is ready to solve one input, any number of times.
class Solver {
 public:
  /// Opens the devices and builds the kernels. `input` must outlive the Solver.
  Solver(const EngineEntry& engine, const Document& input, const Settings& settings,
         Startup startup = Startup::counted, Answer answer = Answer::checked);

  [[nodiscard]] const Placement& placement() const { return placement_; }
  [[nodiscard]] double setup_seconds() const { return setup_seconds_; }

  /// Timed from the input in host memory to the output in host memory. Throws ErrorKind::debug if
  /// debug mode finds a fault.
  Solution solve();
  /// Just one run, with no second to confirm a suspicion, and no turning to the host.
  Solution run_engine();

 private:
  void open_devices();
  Solution run_and_debug();
  void restore_copy();
  void turn_to_host(const Error& reason);

  const Document& input_;
  std::optional<Document> copy_;
  Placement placement_{};
  /// The values that were asked for, until a solve has shown whether they are used.
  Values defines_;
  Values values_;
  void* state_ = nullptr;
  std::vector<Device> devices_;
  double setup_seconds_ = 0;
};

}  // namespace puzzler
