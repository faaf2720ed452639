// Waiting for a child process, and saying how it ended.
#pragma once

#include <csignal>
#include <initializer_list>
#include <string>

#include "layer/record.hpp"

namespace puzzler {

/// Whether gdb or lldb is tracing this process.
bool under_debugger();

/// Holds back SIGCHLD and these signals for the parent to wait for, except any that it was started
/// to ignore.
class BlockedSignals {
 public:
  explicit BlockedSignals(std::initializer_list<int> numbers);
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals() { restore(); }

  void restore() const;
  /// The next signal, or a negative number after `seconds`.
  [[nodiscard]] int wait(double seconds, siginfo_t* info = nullptr) const;

 private:
  sigset_t blocked_{};
  sigset_t before_{};
};

/// A line, after a newline, if there was a buffer that an int cannot index; else "".
std::string index_advice(const layer::Flight& flight);
/// `stray_advice` says how to find a kernel's stray access.
std::string crash_message(int signal, const layer::Flight& flight, std::string_view stray_advice);
std::string timeout_message(double seconds, const layer::Flight& flight);

}  // namespace puzzler
