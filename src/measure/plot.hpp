// Time against size on log axes, drawn by gnuplot.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace puzzler {

struct Series {
  std::string name;
  /// Size and seconds, in any order.
  std::vector<std::pair<double, double>> points{};
  /// Drawn grey and dashed.
  bool is_baseline = false;
};

/// So that a long run does not end by finding that it cannot draw.
void require_gnuplot();

/// An SVG document, or "" if there are no points. Names and the title are drawn as typed.
std::string plot_times(const std::string& title, const std::vector<Series>& all);

}  // namespace puzzler
