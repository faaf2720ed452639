#include "measure/profile/kernel_model.hpp"

#include <bitset>
#include <cmath>

#include "base/numbers.hpp"

namespace puzzler {
namespace {

using layer::Count;
using layer::Counts;
using Faults = std::bitset<5>;

constexpr double warp = check::pz_warp_items;
// A compute unit needs this many warps to hide their waits.
constexpr double warps_to_fill_unit = 16;
// A fault is named if it makes the kernel this much slower, in the model; and if curing it would
// also gain this much on the measured time. The model knows least about too few items.
constexpr std::array least_slowdown{1.4, 1.4, 1.4, 1.4, 2.0};
constexpr double least_gain = 1.25;
// More items would not shorten a launch that is briefer than this.
constexpr double brief_launch_seconds = 10e-6;

void add_scaled(Counts& sum, const Counts& counts, double scale) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum.at(i) += scale * counts.at(i);
}

/// The seconds that each part of a GPU would take, if it were full and had nothing else to do.
struct Load {
  double memory;
  double issue;
  double loads;
  double atomics;

  Load(Counts counts, double least_bytes, const Ceilings& gpu, Faults cures) {
    const auto unless = [&](Fault fault, double count) {
      return cures[static_cast<std::size_t>(fault)] ? 0 : count;
    };
    const auto less = [&](Fault fault, Count whole, Count part) {
      return counts[whole] - counts[part] + unless(fault, counts[part]);
    };
    memory = (least_bytes + unless(Fault::strided_access, counts[layer::wasted_bytes])) *
             gpu.device_byte;
    issue = less(Fault::divergence, layer::slots, layer::idled_slots) * gpu.instruction;
    loads = (less(Fault::strided_access, layer::global_passes, layer::scattered_passes) +
             less(Fault::bank_conflict, layer::local_passes, layer::conflicting_passes) +
             unless(Fault::contended_atomics,
                    counts[layer::atomics_in_turn] - counts[layer::atomic_requests])) *
            warp * gpu.local_load;
    atomics = unless(Fault::contended_atomics, counts[layer::hottest_atomics]) * gpu.atomic;
  }
};

/// The parts overlap, but not perfectly. With `at_best` they do.
double model_seconds(const KernelProfile& kernel, const Ceilings& gpu, Faults cures,
                     bool at_best = false) {
  double seconds = kernel.launches * gpu.launch / 2;
  for (const layer::Sample& sample : kernel.samples) {
    Counts counts{};
    for (const auto& [line, each] : sample.lines) add_scaled(counts, each, sample.groups);
    Load load(counts, sample.least_bytes * sample.groups, gpu, cures);
    const double groups = sample.groups / sample.launches;
    const auto warps = static_cast<double>(divide_up(sample.group_items, check::pz_warp_items));
    double fill = std::min({1.0, groups / gpu.compute_units,
                            groups * warps / (gpu.compute_units * warps_to_fill_unit)});
    if (cures[static_cast<std::size_t>(Fault::too_few_items)]) {
      const double lanes = static_cast<double>(sample.group_items) / (warps * warp);
      load.issue *= lanes;
      load.loads *= lanes;
      fill = 1;
    }
    // A compiler can do away with most other instructions, as when it unrolls a loop.
    const double arithmetic = counts[layer::operations] * gpu.instruction;
    seconds +=
        at_best ? std::max({load.memory, arithmetic, load.loads, load.atomics})
                : std::hypot(std::hypot(load.memory, load.issue, load.loads) / fill, load.atomics);
  }
  return seconds;
}

std::optional<check::SourceLine> worst_line(const KernelProfile& kernel, const Ceilings& gpu,
                                            Faults cure) {
  std::optional<check::SourceLine> worst;
  double most = 0;
  for (const auto& [line, counts] : kernel.lines) {
    const Load with(counts, 0, gpu, {});
    const Load without(counts, 0, gpu, cure);
    const double cost = (with.memory - without.memory) + (with.issue - without.issue) +
                        (with.loads - without.loads) + (with.atomics - without.atomics);
    if (cost > most) std::tie(most, worst) = std::pair(cost, line);
  }
  return worst;
}

}  // namespace

std::vector<KernelProfile> kernels_of(const layer::Journal& journal) {
  std::vector<KernelProfile> kernels;
  for (const layer::Activity& activity : layer::break_down(journal.spans).activities) {
    if (activity.kind != "kernel") continue;
    KernelProfile kernel{activity.name, static_cast<double>(activity.count), activity.seconds};
    for (const layer::Sample& sample : journal.samples) {
      if (sample.kernel != kernel.name || sample.lines.empty()) continue;
      kernel.samples.push_back(sample);
      kernel.least_bytes += sample.groups * sample.least_bytes;
      for (const auto& [line, counts] : sample.lines) {
        add_scaled(kernel.lines[line], counts, sample.groups);
        add_scaled(kernel.counts, counts, sample.groups);
      }
    }
    kernels.push_back(std::move(kernel));
  }
  return kernels;
}

// Faults hide each other, so each is weighed with the others cured. Those that matter then share
// what curing them all would save.
std::vector<Cure> forecast(const KernelProfile& kernel, const Ceilings& gpu,
                           std::optional<double> seconds) {
  if (kernel.samples.empty()) return {};
  const double modelled = model_seconds(kernel, gpu, {});
  const double before = seconds.value_or(modelled);
  const double ideal = model_seconds(kernel, gpu, Faults().set());
  Faults found;
  std::array<double, Faults().size()> excess{};
  double all_excess = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const double slowdown = model_seconds(kernel, gpu, Faults().set().reset(i)) / ideal;
    found[i] =
        slowdown >= least_slowdown.at(i) && (static_cast<Fault>(i) != Fault::too_few_items ||
                                             before > kernel.launches * brief_launch_seconds);
    all_excess += excess.at(i) = found[i] ? slowdown - 1 : 0;
  }
  const bool is_too_few = found[static_cast<std::size_t>(Fault::too_few_items)];
  const double after = std::max({before * model_seconds(kernel, gpu, found) / modelled,
                                 model_seconds(kernel, gpu, found, true),
                                 is_too_few ? kernel.launches * brief_launch_seconds / 2 : 0});
  std::vector<Cure> forecasts;
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (!found[i]) continue;
    const double gain = before / (before - (before - after) * excess.at(i) / all_excess);
    if (gain >= least_gain)
      forecasts.push_back({static_cast<Fault>(i), gain, worst_line(kernel, gpu, Faults().set(i))});
  }
  return forecasts;
}

Bound bound_of(const KernelProfile& kernel, const Ceilings& ceilings, bool is_gpu) {
  const Load load(kernel.counts, kernel.least_bytes, ceilings, {});
  // A compiler may merge atomics, and then the kernel is quicker than their ceiling.
  const bool has_atomics = is_gpu && load.atomics < 2 * kernel.seconds;
  const Bound bounds[] = {{"memory", kernel.bytes(is_gpu) * ceilings.device_byte},
                          {"arithmetic", kernel.counts[layer::operations] * ceilings.instruction},
                          {"loads", is_gpu ? load.loads : 0},
                          {"atomics", has_atomics ? load.atomics : 0}};
  return *std::ranges::max_element(bounds, {}, &Bound::seconds);
}

}  // namespace puzzler
