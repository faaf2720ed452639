// What the launches of a kernel did, as a GPU with warps of 32 items would do it.
#pragma once

#include <array>

#include "check/instrumented.hpp"

namespace puzzler::layer {

inline constexpr std::uint64_t sector_bytes = 32;

/// A *request* is one access by all of a warp. It takes a *pass* for each 128 bytes of global
/// memory that it touches, or for each word that it needs from the busiest bank of local memory.
enum Count : std::uint8_t {
  operations,  ///< On values that are stored, and on reals. A multiply-add is one.
  busy_slots,  ///< Instructions, summed over the items that ran them.
  slots,       ///< The same, had every lane of each warp run them.
  /// Of the lanes that a branch on this line left idle, wherever that was.
  idled_slots,
  used_bytes,     ///< Of global memory, each once in a request.
  fetched_bytes,  ///< In whole sectors.
  /// Of scattered requests to large buffers, those that the warp used in no request at all.
  wasted_bytes,
  global_passes,
  scattered_passes,  ///< Beyond what neighbouring elements would need.
  local_requests,
  local_passes,
  conflicting_passes,  ///< Beyond what different banks would need.
  atomic_requests,
  atomics_in_turn,  ///< The most that each request has on one address.
  /// Of those, the ones on the 128 bytes that most are on, if many groups meet there.
  hottest_atomics,
  count_kinds
};
using Counts = std::array<double, count_kinds>;

/// One launch that was counted, and those like it that followed.
struct Sample {
  std::string kernel;
  std::string device;
  double launches = 0;
  /// Of all those launches.
  double groups = 0;
  std::uint64_t group_items = 0;
  /// These and the counts are for one group, on average.
  /// It takes the buffers to be read and written once at most, however often they are used.
  double least_bytes = 0;
  /// Empty if it could not be counted.
  std::vector<std::pair<check::SourceLine, Counts>> lines{};
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sample, kernel, device, launches, groups, group_items,
                                   least_bytes, lines)

/// What a counting twin left behind. Both tables have a column for each sampled item.
struct Trace {
  std::uint64_t items;
  std::uint64_t group_items;
  /// Of the whole launch.
  std::uint64_t groups;
  /// The first row is the number of events, and the rest are the runs of each block.
  std::vector<std::uint32_t> tallies;
  /// Its probe above its mark, and a pointer.
  std::vector<std::array<std::uint64_t, 2>> events;
};

/// Fills in the sample's counts. `sizes` has the bytes of each region.
void read_trace(const check::Probes& probes, std::span<const std::uint64_t> sizes,
                const Trace& trace, Sample& sample);

}  // namespace puzzler::layer
