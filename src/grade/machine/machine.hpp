// The machine that jobs run on: choosing its device, and making sure that it is alive.
#pragma once

#include "grade/machine/sandbox.hpp"

namespace puzzler::grade {

class Machine {
 public:
  /// Finds the device that the plan chooses, and how to show it alone to a submission. Throws
  /// ErrorKind::device if it is missing or dead, or if the sandbox does not work.
  explicit Machine(const Plan& plan);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  /// Runs a test kernel as a submission would. Throws ErrorKind::device if that fails.
  void probe() const;

  const Sandbox sandbox;
  DeviceAccess access;
  std::string device;
  std::string host;

 private:
  struct Survey;
  Machine(const Plan& plan, const Survey& survey);
  void find_access(const Survey& survey);

  /// Where the tests run. It goes even if the machine fails them.
  struct Cell {
    fs::path path;
    ~Cell();
  } cell_;
};

/// Scores are ranked together only if this is the same.
inline std::string machine_name(const std::string& device, const std::string& host) {
  return device + "; " + host;
}

}  // namespace puzzler::grade
