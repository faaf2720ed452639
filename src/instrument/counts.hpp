// Has a kernel count its work for `puzzler profile`, and says what each block is worth.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include "instrument/body.hpp"

namespace puzzler::instrument {

class Counter {
 public:
  /// Writes what comes before the first block.
  Counter(Body& body, const llvm::Function& kernel, const llvm::DominatorTree& dominators,
          const llvm::LoopInfo& loops);

  void before_loop(const llvm::Loop& loop);
  void begin_block(const llvm::BasicBlock& block);
  void before(const llvm::Instruction& instruction);
  /// Writes what comes after the last.
  void finish();

 private:
  [[nodiscard]] std::string mark_of(const llvm::Loop* loop) const;
  std::size_t line_of(const llvm::Instruction& instruction);
  void describe(const llvm::BasicBlock& block, const std::set<const llvm::Value*>& results);

  Body& body_;
  const llvm::LoopInfo& loops_;
  std::map<const llvm::BasicBlock*, std::size_t> numbers_;
  std::map<check::SourceLine, std::size_t> lines_;
  /// Those that a compiler would move out of their loop.
  std::set<const llvm::Value*> invariant_;
};

}  // namespace puzzler::instrument
