// Finding the fastest of an engine's variants that is right.
#pragma once

#include "measure/tune/journal.hpp"
#include "run/supervisor.hpp"

namespace puzzler::tune {

struct Tuning {
  /// Nothing if no variant passed, or if the search was stopped.
  std::optional<Values> winner{};
  /// The median times of the variants that were timed again. The target's start may be one.
  std::map<Values, double> finals{};
  Verify verified_by = Verify::none;
  /// How the winner fails at a smaller size, if it does.
  std::optional<Error> flaw{};
  /// The untuned engine has no such flaw.
  bool is_flaw_new = false;
  /// The process that ended the search early, by an interrupt or by no fault of a variant's.
  Supervised stopped{};
};

/// Goes on from what the journal has. Call it before this process has used OpenCL or TBB.
/// `on_attempt` is called once a variant is in the journal, and mostly in a child process.
Tuning run_tuner(const Request& request, const Target& target, Journal& journal,
                 const std::function<void(const Attempt&)>& on_attempt);

}  // namespace puzzler::tune
