// Submissions that come from git. Nothing in a repository, or in its configuration, is run. Each
// function throws ErrorKind::input for a fault that may be the submission's.
#pragma once

#include "grade/config.hpp"
#include "grade/intake/layout.hpp"
#include "grade/intake/submission.hpp"

namespace puzzler::grade {

/// What to clone; or "" if the submission is to be copied as it is. Under a deadline, a folder that
/// is a repository is cloned too.
std::string repository_of(const Submission& submission, bool has_deadline);

/// What a roster's branch, tag or commit stands for today.
struct Tip {
  std::string commit;
  /// The branch or the tag; "" for a HEAD that is on neither.
  std::string name{};
  /// The roster gave the commit itself, perhaps cut short.
  bool is_pinned = false;
};

Tip find_tip(const std::string& repository, const std::string& wanted, const Limits& limits);

struct Checkout {
  std::string commit;
  std::int64_t unix_seconds;
  Words notes{};
};

/// Clones the tip; or, given a `cutoff`, the last commit up to then that led to it.
Checkout check_out(const std::string& repository, const Tip& tip,
                   std::optional<std::int64_t> cutoff, const fs::path& to, const Limits& limits);

/// The folders that the project's .gitmodules names, and that are empty.
Words absent_submodules(const fs::path& project);

}  // namespace puzzler::grade
