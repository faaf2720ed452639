// The part of the config that is about handing work in and building it. docs/classes.md has each.
#pragma once

#include "base/json.hpp"
#include "base/process.hpp"

namespace puzzler::grade {

struct LateRule {
  double marks_per_day;
  double days;
};

struct BuildHelp {
  bool is_for_old_tbb = false;
  Words variables{};  ///< "NAME=value", for make's command line.
  Words flags{};      ///< For every run of a C++ compiler.
  std::string overlay{};
};

struct TermRules {
  std::string deadline{};
  std::string extensions{};
  std::optional<LateRule> late{};
  BuildHelp build{};
  Words environment{};  ///< "NAME=value"
  std::string starter{};
};

/// Takes the whole config. Throws ErrorKind::usage, naming the key at fault.
TermRules parse_term_rules(const Json& config);

/// Makes the paths in a config absolute, as seen from the `folder` that holds it.
void anchor_paths(Json& config, const std::filesystem::path& folder);

}  // namespace puzzler::grade
