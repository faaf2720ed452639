// Noticing that something else is using the cores that a job is timed on.
#pragma once

namespace puzzler::grade {

/// It compares the time for which those cores were busy, or were taken by a hypervisor, with the
/// time that this process and its descendants have used.
class LoadMeter {
 public:
  LoadMeter();

  [[nodiscard]] double seconds() const;
  /// Since it was made. The system counts in hundredths of a second, so allow it a few dozen.
  [[nodiscard]] bool was_busy() const;

  static constexpr double least_seconds = 0.25;

 private:
  double start_;
  double others_seconds_;
};

/// Returns whether the machine fell quiet within `seconds`.
bool await_quiet(double seconds);

}  // namespace puzzler::grade
