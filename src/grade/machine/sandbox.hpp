// What submitted code can see. docs/sandbox.md says what that does and does not stop.
#pragma once

#include "grade/plan.hpp"

namespace puzzler::grade {

/// How a program is shown one device, as platform 0.
struct DeviceAccess {
  std::string vendors_folder;  ///< It holds only device.icd.
  Words environment;
};

class Sandbox {
 public:
  /// `drivers` are the libraries that OpenCL loaded, which it shows wherever they are.
  Sandbox(const Plan& plan, const Words& drivers);

  /// Makes the folders of a cell, and gives them and their contents to the user that code runs as.
  void furnish(const fs::path& cell) const;

  /// Runs `command` in the cell's work folder. Without a device, it has what a build needs instead.
  [[nodiscard]] Invocation invoke(const fs::path& cell, const Words& command,
                                  const DeviceAccess* device) const;

  /// Paths as they are inside: the program that hosts engines, and the plugins that define puzzles.
  [[nodiscard]] std::string runner() const;
  [[nodiscard]] Words definitions() const;

  [[nodiscard]] const Limits& limits() const { return plan_.config.limits; }

 private:
  void show_system(const Words& drivers);
  [[nodiscard]] Words confinement() const;
  void show_puzzler();
  [[nodiscard]] Words environment(const fs::path& cell, const DeviceAccess* device) const;

  const Plan& plan_;
  Words exposed_;
  Words definitions_;
  Words mounts_;
  File filter_ = File::in_memory("the filter for system calls");
  /// The end of a pipe that only the grader's own processes hold, so that it closes when they die.
  std::optional<File> lifeline_;
};

/// The paths of the shared libraries in this process.
Words loaded_libraries();

/// The runner, as it is outside.
fs::path runner_program();

}  // namespace puzzler::grade
