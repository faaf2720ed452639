// No driver tells what a kernel calls, so Clang is asked, if it is there.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "runtime/program/source_tree.hpp"

namespace puzzler::ocl {

/// For each function, all that it calls, itself or through others.
using CallGraph = std::map<std::string, std::set<std::string>>;

/// "" if it is not installed.
std::string clang_program();

/// `macros` come between the prelude and the file. Nothing if Clang is missing, or cannot compile
/// the file.
std::optional<CallGraph> find_calls(const SourceTree& tree, const std::string& options,
                                    std::string_view macros = {});

}  // namespace puzzler::ocl
