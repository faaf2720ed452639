// People load a whole vector or struct to use some of it, while other items write the rest. Only
// the parts that the kernel goes on to use count as read.
#pragma once

#include <llvm/IR/Instructions.h>

#include <set>
#include <vector>

#include "instrument/regions.hpp"

namespace puzzler::instrument {

/// The lanes of a value that can affect anything. A scalar has lane 0.
std::set<unsigned> used_lanes(const llvm::Instruction& value);

struct Run {
  std::uint64_t start;
  std::uint64_t bytes;
};

/// The parts of what a copy writes that may be used afterwards.
std::vector<Run> used_runs(const Access& write);

}  // namespace puzzler::instrument
