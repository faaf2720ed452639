#include "measure/measure.hpp"

#include <malloc.h>

#include <algorithm>
#include <fstream>

#include "host/host_memory.hpp"
#include "host/machine.hpp"
#include "model/field_arrays.hpp"
#include "runtime/device/runtime.hpp"

namespace puzzler {
namespace {

void release_idle_memory() {
  ocl::empty_device_pools();
  empty_host_pool();
  malloc_trim(0);
}

/// Restarts the kernel's high-water mark, and returns the resident size that it now stands at.
std::optional<std::uint64_t> restart_resident_peak() {
  if (!(std::ofstream("/proc/self/clear_refs") << "5" << std::flush)) return std::nullopt;
  return proc_bytes("/proc/self/status", "VmRSS");
}

/// Memory is recycled uninitialised, so an engine that wrote nothing could return the last answer.
void erase_answer(Document output) {
  for (const FieldArray& array : arrays_of(output.fields())) {
    std::fill(array.bytes().begin(), array.bytes().end(), std::byte{poison_byte});
  }
  output.body.reset();
  scrub_host_pool();
  ocl::scrub_device_pools();
}

}  // namespace

Measurement measure(Solver& solver, Verifier& verifier, int warmups, int repeats) {
  Measurement measurement;
  for (int run = 0; run < warmups + repeats; ++run) {
    // Memory is measured on the first run, which finds nothing in the pools.
    std::optional<std::uint64_t> before;
    if (run == 0) {
      release_idle_memory();
      ocl::take_peak_device_bytes();
      before = restart_resident_peak();
    }
    Solution solution = solver.solve();
    if (run == 0) {
      const std::optional<std::uint64_t> peak = proc_bytes("/proc/self/status", "VmHWM");
      if (before && peak) measurement.peak_host_bytes = *peak - std::min(*peak, *before);
      measurement.peak_device_bytes = ocl::take_peak_device_bytes();
    }

    measurement.verified_by = verifier.require_right(solver.placement(), solution.output,
                                                     fmt::format("in run {}", run + 1));
    if (run >= warmups) measurement.seconds.push_back(solution.seconds);
    erase_answer(std::move(solution.output));
  }
  return measurement;
}

double checked_seconds(Solver& solver, Verifier& verifier, std::string_view where) {
  Solution solution = solver.solve();
  verifier.require_right(solver.placement(), solution.output, where);
  erase_answer(std::move(solution.output));
  return solution.seconds;
}

Profile profile(Solver& solver, Verifier& verifier) {
  layer::start_breakdown();
  Solution solution = solver.solve();
  Profile profile{solution.seconds, layer::take_breakdown()};
  verifier.require_right(solver.placement(), solution.output, "in the breakdown's run");
  erase_answer(std::move(solution.output));
  return profile;
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace puzzler
