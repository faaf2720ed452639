// Brings a kernel to a form with few ways of touching memory. It is not optimised, since that would
// remove the very faults that are sought.
#pragma once

#include <llvm/IR/Function.h>

namespace puzzler::instrument {

/// Afterwards it calls only built-in functions, and its variables are values. Memory is touched
/// only by loads, stores, atomics, copies and fills; any other built-in gets a pointer only to a
/// variable of its own. Each barrier ends its block.
void simplify(llvm::Function& kernel);

}  // namespace puzzler::instrument
