// How a mark follows from a score, in words for the student.
#pragma once

#include "grade/marks/standings.hpp"

namespace puzzler::grade {

/// "12.3", with "± 0.4" after it if the uncertainty shows at that precision; or a dash.
std::string figure(const std::optional<double>& value, double uncertainty = 0, int decimals = 1);
std::string score_figure(const JobStanding& job);
/// "3.20" or "1200"
std::string times_figure(double doublings);

/// The steps from a job's ladder to its mark.
Words working(const Plan& plan, const Standings& standings, const Standing& standing,
              std::size_t part, const JobRecord& record);
/// The steps from the parts' marks to the total.
Words total_working(const Standing& standing);

/// "FILE:LINE: KIND: MESSAGE"
std::string text_of(const Finding& finding);

/// A feedback page as plain text.
std::string explain(const Plan& plan, const Standings& standings, const Standing& standing);

}  // namespace puzzler::grade
