#include "measure/plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/process.hpp"
#include "base/text.hpp"
#include "puzzler/error.hpp"

namespace puzzler {
namespace {

constexpr std::size_t longest_label = 44;
// Okabe and Ito's colours, which colour-blind readers can tell apart.
constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                             "#e69f00", "#56b4e9", "#000000"};

/// Users' text never reaches gnuplot, which can run commands. It lays out a run of letters as long,
/// and the text takes that run's place in the picture.
class Labels {
 public:
  std::string stand_in(const std::string& text) {
    const std::string shown = shorten(text, longest_label);
    std::string run = fmt::format("Q{}Q", labels_.size());
    run.resize(std::max(run.size(), shown.size()), 'x');
    labels_.emplace(run, markup_text(shown));
    return run;
  }

  [[nodiscard]] std::string restore(std::string_view svg) const {
    return replace_keys(svg, labels_);
  }

 private:
  std::map<std::string, std::string> labels_;
};

struct Span {
  double least = INFINITY;
  double most = 0;
  void add(double value) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
};

/// Ticks at powers of ten, and at 2 and 5 times them where there is room.
std::string axis(char name, Span span, std::string (*label)(double)) {
  const double least = span.least / 1.5;
  const double most = span.most * 1.5;
  std::vector<std::string> ticks;
  for (int power = static_cast<int>(std::floor(std::log10(least))); power <= std::log10(most);
       ++power) {
    for (int digit = 1; digit < 10; ++digit) {
      const double value = digit * std::pow(10, power);
      const bool named =
          digit == 1 || (most < 300 * least && (digit == 2 || digit == 5)) || most < 5 * least;
      ticks.push_back(fmt::format("'{}' {} {}", named ? label(value) : "", value, named ? 0 : 1));
    }
  }
  return fmt::format("set logscale {0}\nset {0}range [{1}:{2}]\nset {0}tics nomirror ({3})\n", name,
                     least, most, join(ticks, ", "));
}

std::string size_label(double n) {
  if (n >= 1e6) return fmt::format("{:g}M", n / 1e6);
  return n >= 1e4 ? fmt::format("{:g}k", n / 1e3) : fmt::format("{:g}", n);
}

std::string time_label(double seconds) {
  if (seconds > 0.99) return fmt::format("{:g} s", seconds);
  return seconds > 0.99e-3 ? fmt::format("{:g} ms", seconds * 1e3)
                           : fmt::format("{:g} µs", seconds * 1e6);
}

std::string plain_label(double value) { return fmt::format("{:g}", value); }

struct Axis {
  const char* title;
  std::string (*label)(double);
};

std::string plot(const std::string& title, Axis across, Axis up, const std::vector<Series>& all) {
  Labels labels;
  Span xs;
  Span ys;
  std::string data;
  std::vector<std::string> curves;
  std::array<std::size_t, 2> drawn{};  // Of each kind. An empty series keeps its colour.
  for (Series series : all) {
    const std::size_t k = drawn.at(series.is_baseline ? 1 : 0)++;
    if (series.points.empty()) continue;
    std::sort(series.points.begin(), series.points.end());
    for (const auto& [x, measured] : series.points) {
      const double y = std::max(measured, 1e-9);
      xs.add(x);
      ys.add(y);
      data += fmt::format("{} {}\n", x, y);
    }
    data += "e\n";
    const std::string style = series.is_baseline
                                  ? fmt::format("lc rgb '#777777' dt {} pt {}", 2 + k, 1 + k)
                                  : fmt::format("lc rgb '{}' pt {}", colours.at(k % colours.size()),
                                                7 + 2 * (k / colours.size()));
    curves.push_back(fmt::format("'-' with linespoints lw 2 ps {} {} title '{}'",
                                 series.points.size() > 40  ? 0
                                 : series.points.size() > 1 ? 0.6
                                                            : 1,
                                 style, labels.stand_in(series.name)));
  }
  if (curves.empty()) return {};

  const std::string script = fmt::format(
      "set encoding utf8\n"
      "set terminal svg size 920,480 dynamic noenhanced font 'sans-serif,13' background 'white'\n"
      "set title '{}'\nset xlabel '{}'\nset ylabel '{}'\nset border 3\n"
      "set grid lt 1 lc rgb '#e4e4e4'\nset key outside right top Left reverse\n{}{}plot {}\n{}",
      labels.stand_in(title), across.title, up.title, axis('x', xs, across.label),
      axis('y', ys, up.label), join(curves, ", "), data);
  return labels.restore(output_of({{"gnuplot", "--default-settings"}}, 60, script));
}

}  // namespace

bool can_plot() { return !find_program("gnuplot").empty(); }

void require_gnuplot() {
  if (!can_plot()) fail(ErrorKind::usage, "plots need gnuplot: sudo apt install gnuplot-nox");
}

std::string plot_times(const std::string& title, const std::vector<Series>& all) {
  return plot(title, {"n", size_label}, {"time", time_label}, all);
}

std::string plot_roofline(const std::string& device, double bytes_per_second,
                          double operations_per_second, const std::vector<Series>& kernels) {
  const double ridge = operations_per_second / bytes_per_second;
  Span intensities{ridge / 16, ridge * 16};
  std::vector<Series> all = kernels;
  for (Series& kernel : all) {
    intensities.add(kernel.points.front().first);
    kernel.points.front().second /= 1e9;
  }
  const double top = operations_per_second / 1e9;
  all.push_back({fmt::format("memory, {:.0f} GB/s", bytes_per_second / 1e9),
                 {{intensities.least, top * intensities.least / ridge}, {ridge, top}},
                 true});
  all.push_back({fmt::format("arithmetic, {:.0f} Gop/s", top),
                 {{ridge, top}, {intensities.most, top}},
                 true});
  return plot(device, {"operations for each byte", plain_label}, {"Gop/s", plain_label}, all);
}

}  // namespace puzzler
