// What the results call each student, which must not change from one run to the next.
#pragma once

#include "grade/intake/submission.hpp"
#include "grade/plan.hpp"

namespace puzzler::grade {

/// Gives each submission the name that it has among the plan's, or else one that nobody has: its
/// own, or that with an id.
void name_submissions(const Plan& plan, std::vector<Submission>& submissions);

}  // namespace puzzler::grade
