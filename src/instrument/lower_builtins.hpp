// Rewrites the built-in functions that take pointers as plain loads, stores and copies, so that
// there is one way to check them all.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <string_view>

namespace puzzler::instrument {

/// Leaves any other call as it is.
void lower_builtin(llvm::CallInst& original);

/// Calls a function by name, whatever types it was declared with.
llvm::CallInst* call(llvm::IRBuilder<>& builder, std::string_view name, llvm::Type* result,
                     llvm::ArrayRef<llvm::Value*> arguments);

}  // namespace puzzler::instrument
