// Building the copy of a submission.
#pragma once

#include "grade/intake/built.hpp"
#include "grade/machine/sandbox.hpp"

namespace puzzler::grade {

/// Builds it in a fresh cell.
BuildRecord build(const Plan& plan, const Sandbox& sandbox, const std::string& name);

/// The folders of a copy that could be its project. It has one only if there is just one of them.
std::vector<fs::path> candidate_projects(const Plan& plan, const std::string& name);

inline constexpr const char* build_command = "mkdir -p bin && make";

}  // namespace puzzler::grade
