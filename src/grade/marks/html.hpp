// What the report and the feedback pages share. A page loads nothing and runs nothing.
#pragma once

#include "grade/marks/standings.hpp"
#include "measure/plot.hpp"

namespace puzzler::grade::html {

/// Fills in a Mustache template from templates/pages/. An empty string counts as false.
void write_page(const fs::path& path, const char* template_name, const Json& values);

Series series_of(const std::string& name, const Pace& pace);

/// The `url` and `alt` of a plot of `series`, with the scale's two ends as far as they reach; or
/// null if they are all empty.
Json plot(const PuzzleRules& rules, const Scale* scale, std::vector<Series> series);

}  // namespace puzzler::grade::html
