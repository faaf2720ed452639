// How long a kernel's counts should take on a GPU, and how much of that each fault causes.
#pragma once

#include "layer/profile/journal.hpp"
#include "measure/profile/ceilings.hpp"

namespace puzzler {

/// Kernels that ran on a CPU are judged by this GPU, which is about a third of an H100. Its
/// launches are free, so that a small input shows the faults that a large one would suffer from.
inline constexpr Ceilings typical_gpu{.device_byte = 1 / 900e9,
                                      .instruction = 1 / 1e13,
                                      .local_load = 1 / 2.5e12,
                                      .atomic = 1 / 1.6e9,
                                      .compute_units = 40};

/// All the launches of one kernel.
struct KernelProfile {
  std::string name;
  double launches = 0;
  double seconds = 0;
  std::vector<layer::Sample> samples{};
  /// Empty if it could not be counted.
  std::map<check::SourceLine, layer::Counts> lines{};
  layer::Counts counts{};
  double least_bytes = 0;

  /// What must pass to or from the device's memory. What a CPU's caches waste is not known.
  [[nodiscard]] double bytes(bool is_gpu) const {
    return least_bytes + (is_gpu ? counts[layer::wasted_bytes] : 0);
  }
};

/// The slowest first.
std::vector<KernelProfile> kernels_of(const layer::Journal& journal);

enum class Fault : std::uint8_t {
  strided_access,
  bank_conflict,
  divergence,
  contended_atomics,
  too_few_items
};

struct Cure {
  Fault fault;
  /// How many times faster the kernel would be without it.
  double gain;
  /// Where most of it is, unless it is in the launch.
  std::optional<check::SourceLine> line;
};

/// `seconds` is the kernel's time on that GPU, if it ran there.
std::vector<Cure> forecast(const KernelProfile& kernel, const Ceilings& gpu,
                           std::optional<double> seconds);

/// The ceiling that a kernel is nearest to.
struct Bound {
  std::string_view name;  ///< "memory", "arithmetic", "loads" or "atomics"
  /// The least that the kernel could take under it.
  double seconds;
};

/// On a CPU only the first two are known.
Bound bound_of(const KernelProfile& kernel, const Ceilings& ceilings, bool is_gpu);

}  // namespace puzzler
