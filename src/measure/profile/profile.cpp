#include "measure/profile/profile.hpp"

#include <ctime>

#include "base/numbers.hpp"
#include "host/machine.hpp"
#include "layer/profile/counting.hpp"
#include "layer/record.hpp"
#include "measure/measure.hpp"

namespace puzzler {
namespace {

/// The median of as many solves as take a tenth of a second.
ThreadedRun run_with(int threads, Solver& solver) {
  set_thread_count(threads);
  with_threads([] {});
  const double start = now_seconds();
  const std::clock_t ticks = std::clock();
  std::vector<double> seconds;
  while (seconds.empty() || now_seconds() < start + 0.1) seconds.push_back(solver.solve().seconds);
  const double busy = static_cast<double>(std::clock() - ticks) / CLOCKS_PER_SEC;
  return {threads, median(seconds), busy / (now_seconds() - start)};
}

/// Halves the threads, for as long as all the solves take under six times the first, plus a second.
std::vector<ThreadedRun> scaling_of(Solver& solver) {
  std::vector<ThreadedRun> runs{run_with(thread_count(), solver)};
  const double deadline = now_seconds() + 6 * runs.front().seconds + 1;
  for (int threads = runs.front().threads / 2; threads > 0; threads /= 2) {
    const ThreadedRun& last = runs.back();
    if (now_seconds() + last.seconds * std::max(1.0, last.busy_cores / threads) > deadline) break;
    runs.push_back(run_with(threads, solver));
  }
  set_thread_count(runs.front().threads);
  return runs;
}

void find_device(RunProfile& profile, const std::vector<layer::Sample>& samples,
                 const Settings& settings) {
  if (profile.kernels.empty()) return;
  const auto sample = std::ranges::find(samples, profile.kernels[0].name, &layer::Sample::kernel);
  if (sample == samples.end()) return;
  for (const ocl::Hardware& hardware : ocl::find_hardware(settings.limits)) {
    if (hardware.info.name != sample->device) continue;
    profile.device = hardware.info.name;
    profile.is_gpu = hardware.info.is_gpu;
    profile.ceilings = ceilings_of(hardware, settings);
    break;
  }
  if (std::ranges::any_of(samples, [&](const auto& each) { return each.device != sample->device; }))
    profile.uncounted.push_back("the ceilings of devices other than " + sample->device);
}

}  // namespace

RunProfile profile_of(const layer::Journal& journal, const Settings& settings) {
  RunProfile profile{.time = timeline_of(journal), .kernels = kernels_of(journal)};
  profile.transfers = layer::break_down(journal.spans).activities;
  std::erase_if(profile.transfers, [](const auto& each) { return each.kind == "kernel"; });
  for (const layer::Remark& remark : layer::tally().remarks) {
    if (remark.sort == layer::Remark::unchecked) profile.uncounted.push_back(remark.what.message);
  }
  find_device(profile, journal.samples, settings);
  return profile;
}

RunProfile profile_engine(const EngineEntry& engine, const Document& input,
                          const Settings& settings) {
  layer::begin_counting();
  Solver solver(engine, input, settings, Startup::ignored, Answer::unchecked);
  const bool uses_opencl = solver.solve().used_opencl;
  layer::Journal journal{.samples = layer::take_samples()};
  std::vector<ThreadedRun> scaling;
  if (uses_opencl) {
    // A short solve is repeated, and the quickest stands.
    for (const double until = now_seconds() + 0.2; now_seconds() < until;) {
      layer::start_breakdown();
      const double start = now_seconds();
      const double seconds = solver.solve().seconds;
      std::vector<layer::Span> spans = layer::take_spans();
      if (journal.end == 0 || seconds < journal.end - journal.start)
        journal = {start, start + seconds, std::move(spans), std::move(journal.samples)};
    }
  } else {
    scaling = scaling_of(solver);
    journal.end = scaling.front().seconds;
  }
  RunProfile profile = profile_of(journal, settings);
  profile.is_solve = true;
  profile.scaling = std::move(scaling);
  return profile;
}

}  // namespace puzzler
