// A kernel's blocks, joined by `goto`, and its barriers.
#pragma once

#include "instrument/body.hpp"

namespace puzzler::instrument {

/// Writes all of the kernel's own statements, which end at the label `pz_end`. Returns whether a
/// barrier might diverge.
bool write_blocks(Body& body, llvm::Function& kernel);

}  // namespace puzzler::instrument
