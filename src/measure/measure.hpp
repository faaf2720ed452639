// One cell of a benchmark: an engine, timed repeatedly on an input.
#pragma once

#include <optional>
#include <vector>

#include "layer/watch/breakdown.hpp"
#include "run/solve.hpp"
#include "run/verify.hpp"

namespace puzzler {

struct Measurement {
  /// One for each timed solve.
  std::vector<double> seconds{};
  /// How far the resident set rose above its level after set-up, if the system says.
  std::optional<std::uint64_t> peak_host_bytes{};
  std::uint64_t peak_device_bytes = 0;
  Verify verified_by = Verify::none;
};

/// Checks every answer, warm-ups too, and throws ErrorKind::mismatch at the first wrong one.
Measurement measure(Solver& solver, Verifier& verifier, int warmups, int repeats);

/// Just one solve, checked in the same way. Returns its time.
double checked_seconds(Solver& solver, Verifier& verifier, std::string_view where);

struct Profile {
  double seconds;
  layer::Breakdown devices;
};

/// One more checked solve, with each OpenCL command timed. That slows it a little.
Profile profile(Solver& solver, Verifier& verifier);

double median(std::vector<double> values);

}  // namespace puzzler
