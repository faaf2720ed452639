// A process that is held to the limits on memory, processes, disk and printing. Control groups may
// not be ours to use, and a GPU driver reserves too many addresses for a limit on those, so it is
// watched instead.
#pragma once

#include "grade/config.hpp"
#include "grade/store.hpp"

namespace puzzler::grade {

/// What the files under `folder` take up. It stops counting once that is over `enough`.
std::uint64_t disk_use(const fs::path& folder, std::uint64_t enough);

/// A `failure` in `folder` is a submission's own only if it could have used all of limits.disk_mib
/// there. Throws ErrorKind::io if the disk is too full for that.
void require_room(const fs::path& folder, const Limits& limits, std::string_view failure);

class Watched {
 public:
  /// `folder` is where it may write; "" if nowhere.
  Watched(const Invocation& invocation, const Limits& limits, fs::path folder);

  /// As Process::run_until; but it also stops, `satisfied`, at a breach. A pause puts off the
  /// deadline.
  Process::Stop run_until(double deadline, const std::function<bool()>& satisfied = {});

  /// Counts its processes and memory now, so that it need not for a while.
  void inspect();

  /// The limit that it broke, to follow "it"; or "".
  [[nodiscard]] const std::string& breach() const { return breach_; }
  [[nodiscard]] bool is_over_memory() const { return is_over_memory_; }
  /// How it ended, to follow "it".
  [[nodiscard]] std::string ending() const;

  Process process;
  /// When run_until last stopped waiting, before any checks that followed.
  double stopped_seconds = 0;
  /// How often this process stood still while it was waiting: for Ctrl-Z, say, or a hypervisor.
  int pauses = 0;

 private:
  void take_census();
  void weigh_folder();
  bool is_in_breach();

  const Limits& limits_;
  fs::path folder_;
  std::string breach_;
  bool is_over_memory_ = false;
  double next_census_;
  double next_weighing_;
};

}  // namespace puzzler::grade
