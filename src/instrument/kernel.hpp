// One kernel in, and its checked twin out.
#pragma once

#include "instrument/front_end.hpp"

namespace puzzler::instrument {

/// Throws an Error that says why, if it cannot be done.
check::InstrumentedKernel instrument(const Source& source, llvm::Function& original);

}  // namespace puzzler::instrument
