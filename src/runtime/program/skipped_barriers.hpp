// The items that round a range up must reach each barrier too, so `if (!in_range(range)) return;`
// cannot come before one. This finds such kernels without running them.
#pragma once

#include <map>

#include "runtime/program/source_tree.hpp"

namespace puzzler::ocl {

/// By kernel, its in_range tests and then the first barrier that they skip, each quoted after a
/// newline.
using SkippedBarriers = std::map<std::string, std::string>;

/// Whether both names are anywhere in the user's text.
bool may_skip_barriers(const KernelSource& source);
/// Empty if Clang is missing, or cannot compile the file.
SkippedBarriers find_skipped_barriers(const KernelSource& source, const SourceTree& tree,
                                      const std::string& options);

}  // namespace puzzler::ocl
