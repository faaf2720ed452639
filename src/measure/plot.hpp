// Plots on log axes, drawn by gnuplot.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace puzzler {

struct Series {
  std::string name;
  /// Such as size and seconds, in any order.
  std::vector<std::pair<double, double>> points{};
  /// Drawn grey and dashed.
  bool is_baseline = false;
};

/// Whether gnuplot is installed.
bool can_plot();
/// So that a long run does not end by finding that it cannot draw.
void require_gnuplot();

/// An SVG document, or "" if there are no points. Names and the title are drawn as typed.
std::string plot_times(const std::string& title, const std::vector<Series>& all);

/// Each kernel has one point: its operations for each byte, and its operations a second.
std::string plot_roofline(const std::string& device, double bytes_per_second,
                          double operations_per_second, const std::vector<Series>& kernels);

}  // namespace puzzler
