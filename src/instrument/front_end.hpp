// Clang turns the source into LLVM's form, unoptimised and with the device's macros.
#pragma once

#include <llvm/IR/Module.h>

#include "check/instrumented.hpp"

namespace puzzler::instrument {

struct Source {
  /// Null if the reply has questions or an error.
  std::unique_ptr<llvm::Module> module;
  /// By file and line, as debug information names them.
  std::map<std::pair<std::string, int>, std::string> lines;
  bool forbids_contraction = false;

  /// The instruction's line, then those of the calls that it was inlined through.
  [[nodiscard]] std::vector<check::SourceLine> lines_of(const llvm::Instruction& instruction) const;
};

/// Fills in the reply's questions, files and error.
Source compile(const check::Request& request, llvm::LLVMContext& context, check::Reply& reply);

}  // namespace puzzler::instrument
