// What an instrumented kernel's report says, in words.
#pragma once

#include "check/instrumented.hpp"

namespace puzzler::check {

/// A launch of an instrumented kernel.
struct Watched {
  std::string kernel;
  const InstrumentedKernel* plan;
  /// For each region, what it was in this launch. A buffer with no name stands for NULL.
  std::vector<Buffer> regions;
  Place launched_at;
  unsigned dimensions = 1;
  Sides offset{};
  /// The whole launch's, if this is a piece of one.
  std::optional<Sides> groups{};
  Sides items{1, 1, 1};
  Sides first_group{};
};

/// With the likeliest causes of the others first.
std::vector<Finding> read_faults(const Watched& launch, std::span<const std::uint64_t> report);

}  // namespace puzzler::check
