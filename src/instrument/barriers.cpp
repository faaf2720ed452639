#include "instrument/barriers.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/DivergenceAnalysis.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/SyncDependenceAnalysis.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>

#include "instrument/builtins.hpp"

namespace puzzler::instrument {
namespace {

using llvm::BasicBlock;
using Blocks = std::set<const BasicBlock*>;

/// The blocks that follow `start`, going on from only those that `passes`.
Blocks reachable(const BasicBlock& start, auto passes) {
  Blocks seen;
  for (std::vector<const BasicBlock*> open{&start}; !open.empty();) {
    const BasicBlock* const block = open.back();
    open.pop_back();
    for (const BasicBlock* next : llvm::successors(block)) {
      if (seen.insert(next).second && passes(*next)) open.push_back(next);
    }
  }
  return seen;
}

/// Whether its result may differ among the items of a group, though its operands do not.
bool varies(const llvm::Instruction& instruction, const Regions& regions) {
  if (const auto* const load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
    const unsigned space = load->getPointerAddressSpace();
    return load->isVolatile() || space == local_space ||
           regions.may_be_written(load->getPointerOperand());
  }
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const Builtin builtin(instruction);
  const std::string& name = builtin.name;
  return call != nullptr &&
         (call->isInlineAsm() || builtin.is_atomic() || name.find("sub_group") != name.npos ||
          (name.ends_with("_id") && name != "get_group_id"));
}

bool fences_local_memory(const BasicBlock& block) {
  const llvm::CallInst* const barrier = barrier_of(block);
  const auto* const flags =
      barrier != nullptr ? llvm::dyn_cast<llvm::ConstantInt>(barrier->getArgOperand(0)) : nullptr;
  return flags != nullptr && (flags->getZExtValue() & local_fence) != 0;
}

/// The blocks that may run after this fence or before any, and before the next.
Blocks interval_from(const BasicBlock& start, bool is_entry) {
  Blocks interval;
  if (!is_entry || !fences_local_memory(start))
    interval =
        reachable(start, [](const BasicBlock& block) { return !fences_local_memory(block); });
  if (is_entry) interval.insert(&start);
  return interval;
}

}  // namespace

const llvm::CallInst* barrier_of(const BasicBlock& block) {
  const llvm::Instruction* const last = block.getTerminator()->getPrevNode();
  return last != nullptr && Builtin(*last).is_barrier() ? llvm::cast<llvm::CallInst>(last)
                                                        : nullptr;
}

bool may_diverge(llvm::Function& kernel, const Regions& regions,
                 const llvm::DominatorTree& dominators, const llvm::LoopInfo& loops) {
  if (llvm::none_of(kernel, barrier_of)) return false;
  llvm::ReversePostOrderTraversal<const llvm::Function*> order(&kernel);
  if (llvm::containsIrreducibleCFG<const BasicBlock*>(order, loops)) return true;
  const llvm::PostDominatorTree post_dominators(kernel);
  llvm::SyncDependenceAnalysis joins(dominators, post_dominators, loops);
  llvm::DivergenceAnalysisImpl divergence(kernel, nullptr, dominators, loops, joins, false);
  for (const llvm::Instruction& each : llvm::instructions(kernel)) {
    if (varies(each, regions)) divergence.markDivergent(each);
  }
  divergence.compute();

  return llvm::any_of(kernel, [&](const BasicBlock& block) {
    const llvm::Instruction* const branch = block.getTerminator();
    if (branch->getNumSuccessors() < 2 || !divergence.isDivergentUse(branch->getOperandUse(0)))
      return false;
    const BasicBlock* const join = post_dominators.getNode(&block)->getIDom()->getBlock();
    Blocks apart = reachable(block, [&](const BasicBlock& next) { return &next != join; });
    apart.erase(join);
    return llvm::any_of(apart, [](const BasicBlock* each) { return barrier_of(*each) != nullptr; });
  });
}

std::set<const llvm::Instruction*> sheltered_reads(const llvm::Function& kernel,
                                                   const Regions& regions) {
  std::map<const BasicBlock*, std::vector<Access>> accesses;
  std::set<const llvm::Instruction*> sheltered;
  std::vector<Blocks> intervals{interval_from(kernel.getEntryBlock(), true)};
  for (const llvm::Instruction& each : llvm::instructions(kernel)) {
    for (const Access& access : accesses_of(each)) {
      accesses[each.getParent()].push_back(access);
      if (!access.changes() && access.pointer->getType()->getPointerAddressSpace() == local_space)
        sheltered.insert(&each);
    }
    if (each.isTerminator() && fences_local_memory(*each.getParent()))
      intervals.push_back(interval_from(*each.getParent(), false));
  }

  for (const Blocks& interval : intervals) {
    Origins changed;
    std::vector<Access> reads;
    for (const BasicBlock* block : interval) {
      for (const Access& access : accesses[block]) {
        if (access.changes()) changed.merge(regions.origins(access.pointer));
        if (!access.changes()) reads.push_back(access);
      }
    }
    for (const Access& read : reads) {
      if (llvm::any_of(regions.origins(read.pointer),
                       [&](unsigned each) { return changed.contains(each); }))
        sheltered.erase(read.instruction);
    }
  }
  return sheltered;
}

}  // namespace puzzler::instrument
