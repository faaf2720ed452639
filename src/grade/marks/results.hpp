// What the instructor and the students are given.
#pragma once

#include "grade/marks/standings.hpp"

namespace puzzler::grade {

/// A submission's part of results.json: its records, with its scores, marks and ranks.
Json submission_results(const Plan& plan, const Standing& standing);

/// results.csv and results.json
void write_tables(const Plan& plan, const Standings& standings);
/// report.html and feedback/
void write_pages(const Plan& plan, const Standings& standings);

}  // namespace puzzler::grade
