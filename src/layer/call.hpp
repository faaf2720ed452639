// One call by the program, while the layer has it.
//
// One lock covers all of the layer's state. A thread holds it while it runs the layer's code, and
// gives it up for each call to the driver, which may block or call back. So any OpenCL call made
// here goes straight to the driver, and other threads may run during it.
#pragma once

#include <optional>
#include <string>

#include "layer/layer.hpp"

namespace puzzler::layer {

enum class Where : std::uint8_t { program, layer, driver };

struct Thread {
  Where where;
  /// The driver has called the program back, so the layer must not wait for the driver.
  bool in_callback;
  const Label* label;
  class Call* call;
};

[[gnu::tls_model("initial-exec")]] extern constinit thread_local Thread this_thread;

/// Moves this thread for as long as it lives, and takes or gives up the lock to suit.
class Visit {
 public:
  explicit Visit(Where where);
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit();

 private:
  Where from_;
};

struct Inside : Visit {
  Inside() : Visit(Where::layer) {}
};

class Call {
 public:
  Call(const char* name, const void* return_address);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  /// The program's line that made it.
  const check::Place& place();

  /// The driver ought to refuse the call. If it does, this is why.
  void expect(const check::Verdict& verdict);
  /// The same, and it is a finding if the driver lets the call through.
  void forbid(const check::Verdict& verdict);
  /// Fails the call without troubling the driver.
  void refuse(const check::Verdict& verdict);
  /// The same, as a finding: the driver would have crashed, or gone on with nonsense.
  void prevent(check::Kind kind, const check::Verdict& verdict);

  void report(check::Kind kind, const std::string& message);
  /// Explains a failure, or reports what should have been one.
  void conclude(cl_int status);

  const char* const name;
  /// Null unless our runtime made the call.
  const Label* const label;
  /// These go into whatever is said about the call. `preamble` comes before each reason.
  std::string preamble;
  std::string kernel;
  std::string buffer;

 private:
  const Inside inside_;
  const void* return_address_;
  Call* outer_;
  std::optional<check::Place> place_;
  std::vector<check::Fault> faults_;
  std::optional<std::string> forbidden_;
  bool prevented_ = false;
};

inline Call& call() { return *this_thread.call; }

}  // namespace puzzler::layer
