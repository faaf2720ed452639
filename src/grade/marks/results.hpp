// What the instructor and the students are given.
#pragma once

#include "grade/marks/standings.hpp"

namespace puzzler::grade {

/// results.csv and results.json
void write_tables(const Plan& plan, const Standings& standings);
/// feedback/, and then report.html
void write_feedback(const Plan& plan, const Standings& standings);
void write_report(const Plan& plan, const Standings& standings);

}  // namespace puzzler::grade
