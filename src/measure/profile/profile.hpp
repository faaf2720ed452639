// All that `puzzler profile` finds out about a run.
#pragma once

#include "measure/profile/kernel_model.hpp"
#include "measure/profile/timeline.hpp"
#include "run/solve.hpp"

namespace puzzler {

/// A solve on the host, with so many threads.
struct ThreadedRun {
  int threads;
  double seconds;
  /// The processor's time over the clock's.
  double busy_cores;
};

struct RunProfile {
  /// Whether it is of an engine's solve, and not of a whole program.
  bool is_solve = false;
  Timeline time{};
  std::vector<KernelProfile> kernels{};
  /// And fills and copies.
  std::vector<layer::Activity> transfers{};
  /// That of the slowest kernel. Empty if there was none.
  std::string device{};
  bool is_gpu = false;
  Ceilings ceilings{};
  /// For an engine that uses no OpenCL. The most threads come first.
  std::vector<ThreadedRun> scaling{};
  /// What has no counts, and why.
  std::vector<std::string> uncounted{};
};

/// It may open the device, to measure its ceilings.
RunProfile profile_of(const layer::Journal& journal, const Settings& settings);

/// Solves once to count, and again to time. The settings must have `profile`, and no kernel may
/// have been built yet.
RunProfile profile_engine(const EngineEntry& engine, const Document& input,
                          const Settings& settings);

}  // namespace puzzler
