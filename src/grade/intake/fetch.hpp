// Taking a copy of a submission, and telling later whether it still is one.
#pragma once

#include "grade/intake/source.hpp"
#include "grade/intake/submission.hpp"
#include "grade/plan.hpp"

namespace puzzler::grade {

/// Copies, unpacks or clones the submission into its snapshot, taking no commit from after the
/// `cutoff`. A fault that may be the submission's is the record's `problem`.
SourceRecord fetch(const Plan& plan, const Submission& submission,
                   std::optional<std::int64_t> cutoff);

/// Why fetching it today would not give the copy that `record` is of, as a clause; or "".
std::string change_since(const Plan& plan, const Submission& submission,
                         std::optional<std::int64_t> cutoff, SourceRecord& record);

/// Does not follow links, which could lead to anything of the instructor's.
void copy_tree(const fs::path& from, const fs::path& to, const Limits& limits);

/// Of the names and the contents of a file, or of those in a folder but for .git.
std::string fingerprint_of(const fs::path& path);

}  // namespace puzzler::grade
