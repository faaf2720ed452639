// Advice for the failures that real submissions have.
#pragma once

#include "grade/timing/job.hpp"

namespace puzzler::grade {

/// From what the sanitizer saw, or failing that from the message, the log and the `sources`.
/// Returns "" if there is nothing to add.
std::string hint_for(const JobRecord& job, const std::filesystem::path& sources = {});

}  // namespace puzzler::grade
