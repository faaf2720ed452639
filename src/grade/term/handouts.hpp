// The files that leave the grader for other programs.
#pragma once

#include "grade/marks/standings.hpp"
#include "grade/people/gradebook.hpp"

namespace puzzler::grade {

/// marks.csv, which has one row for each student.
void write_marks_table(const Plan& plan, const Standings& standings);

/// gradebook.csv. Adds whoever could not be matched to the plan's notes.
void write_gradebook(Plan& plan, const Standings& standings, const Gradebook& gradebook);

/// similarity/: the sources and the starter, as JPlag and Dolos take them.
void write_similarity(Plan& plan);

}  // namespace puzzler::grade
