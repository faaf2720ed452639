#include "check/oclgrind_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <vector>

#include "base/text.hpp"

namespace puzzler::check {
namespace {

struct Report {
  std::string what;
  std::vector<std::pair<std::string, int>> lines{};
  std::vector<std::string> items{};
  std::size_t times = 1;
};

/// The text of `line` between `before` and `after`, or "".
std::string_view between(std::string_view line, std::string_view before, std::string_view after) {
  const std::size_t start = line.find(before);
  if (start == std::string_view::npos) return {};
  line.remove_prefix(start + before.size());
  return line.substr(0, line.find(after));
}

/// A paragraph is an unindented headline, then indented details.
std::vector<Report> parse(std::string_view log) {
  std::vector<Report> reports;
  for (const std::string_view line : split(log, '\n')) {
    if (line.empty()) continue;
    if (reports.empty() || line.data()[-1] == '\n') {
      reports.push_back({std::string(line.substr(0, line.find(" address 0x")))});
    }
    const std::string_view digits = between(line, "At line ", " ");
    int number = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (number > 0) reports.back().lines.emplace_back(between(line, ") of ", ":"), number);
    if (const std::string_view item = between(line, " Global(", ")"); !item.empty()) {
      reports.back().items.push_back(fmt::format("({})", item));
    }
  }
  return reports;
}

}  // namespace

Finding oclgrind_finding(std::string_view log, const std::string& kernel, const LineQuoter& quote) {
  std::vector<Report> distinct;
  for (Report& report : parse(log)) {
    if (report.what.starts_with("Oclgrind:")) continue;  // It says that it will report no more.
    std::sort(report.lines.begin(), report.lines.end());
    report.lines.erase(std::unique(report.lines.begin(), report.lines.end()), report.lines.end());
    const auto same = std::find_if(distinct.begin(), distinct.end(), [&](const Report& seen) {
      return seen.what == report.what && seen.lines == report.lines;
    });
    if (same == distinct.end()) {
      distinct.push_back(report);
    } else {
      ++same->times;
    }
  }

  std::string text = fmt::format("Oclgrind found faults in kernel '{}':", kernel);
  for (const Report& report : distinct) {
    text += "\n  " + report.what;
    if (report.times > 1) text += fmt::format(", {} times", report.times);
    if (!report.items.empty()) {
      text += fmt::format(", {}by work-item {}", report.times > 1 ? "first " : "",
                          join(report.items, " and "));
    }
    for (const auto& [file, line] : report.lines) text += "\n    " + quote({file, line});
  }
  return {Kind::simulated, text, kernel};
}

}  // namespace puzzler::check
