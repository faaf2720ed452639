// What can be proved about a kernel's barriers, which spares most correct kernels the dearest
// checks.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include "instrument/regions.hpp"

namespace puzzler::instrument {

/// As OpenCL C's flags.
enum Fence : unsigned { local_fence = 1, global_fence = 2 };

/// The barrier that ends this block, or null.
const llvm::CallInst* barrier_of(const llvm::BasicBlock& block);

/// False only if every item of a group is sure to pass the same barriers.
bool may_diverge(llvm::Function& kernel, const Regions& regions,
                 const llvm::DominatorTree& dominators, const llvm::LoopInfo& loops);

/// The reads of local memory that a barrier always parts from every change to what they read.
std::set<const llvm::Instruction*> sheltered_reads(const llvm::Function& kernel,
                                                   const Regions& regions);

}  // namespace puzzler::instrument
