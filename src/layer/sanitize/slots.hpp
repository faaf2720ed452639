// A slot has the shadows of one group's local memory.
#pragma once

#include "check/instrumented.hpp"
#include "layer/objects.hpp"

namespace puzzler::layer {

bool checks_races(const Device& device);
bool needs_shadows(const Device& device);

struct SlotLayout {
  /// `sizes` has the bytes of each of the kernel's regions.
  SlotLayout(const check::InstrumentedKernel& plan, std::span<const std::uint64_t> sizes,
             const Device& device);

  /// For each region, where its written bytes and its cells start.
  std::vector<std::uint64_t> written_at;
  std::vector<std::uint64_t> cells_at;
  std::uint64_t bytes = 0;
  /// The kernel leaves the few words of local memory that a group needs to be watched at all.
  bool has_room = true;
  /// It leaves enough for the slot too, which is several times faster there than in global memory.
  bool is_near = false;
};

/// Before its launch tells the sizes of its parameters.
bool is_usually_near(const check::InstrumentedKernel& plan, const Device& device);

}  // namespace puzzler::layer
