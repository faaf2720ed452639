// A kernel that takes a LaunchRange may be split, and must not then call a built-in function that
// describes only its piece.
#pragma once

#include <map>
#include <optional>

#include "runtime/program/source_tree.hpp"

namespace puzzler::ocl {

/// By kernel, one such function that it calls, itself or through others.
using PieceCalls = std::map<std::string, std::string>;

/// Whether the names of those functions are anywhere in the user's text.
bool may_have_piece_calls(const KernelSource& source);
/// Nothing if Clang is missing, or cannot compile the file.
std::optional<PieceCalls> find_piece_calls(const SourceTree& tree, const std::string& options);

}  // namespace puzzler::ocl
