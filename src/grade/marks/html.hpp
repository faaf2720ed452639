// The parts that the report and the feedback pages share. Each escapes the text that it is given.
#pragma once

#include "grade/marks/standings.hpp"
#include "measure/plot.hpp"

namespace puzzler::grade::html {

/// Up to and including the heading. A page loads nothing and runs nothing.
std::string page_start(const std::string& title);
inline constexpr const char* page_end = "</main></body></html>\n";

std::string element(std::string_view tag, std::string_view text);
std::string badge(const std::string& verdict);
/// Two decimals, or a dash.
std::string number(const std::optional<double>& value);
/// The score, and the verdict unless it is `correct`.
std::string score_cell(const JobStanding& job);

Series series_of(const std::string& name, const Json& times);
/// `series`, with `.ref` and `.opt` on that machine as far as they reach; "" if they are all empty.
std::string plot(const Plan& plan, const std::string& puzzle, const std::string& machine,
                 std::vector<Series> series);

}  // namespace puzzler::grade::html
