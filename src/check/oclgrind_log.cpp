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
  bool has_atomic = false;
  bool has_load = false;

  [[nodiscard]] bool is_overrun() const { return what.starts_with("Index ("); }
  /// `what`, less any index.
  [[nodiscard]] std::string fault() const { return what.substr(is_overrun() ? what.find(')') : 0); }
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
    // It prints each access as an instruction of LLVM's.
    if (between(line, "@_Z", "(").find("atom") != line.npos) reports.back().has_atomic = true;
    if (line.find(" = load ") != line.npos) reports.back().has_load = true;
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

/// One for each fault and set of lines.
std::vector<Report> merge(std::vector<Report> reports) {
  std::vector<Report> distinct;
  for (Report& report : reports) {
    std::sort(report.lines.begin(), report.lines.end());
    report.lines.erase(std::unique(report.lines.begin(), report.lines.end()), report.lines.end());
    const auto same = std::find_if(distinct.begin(), distinct.end(), [&](const Report& seen) {
      return seen.fault() == report.fault() && seen.lines == report.lines;
    });
    if (same == distinct.end()) {
      distinct.push_back(report);
    } else {
      ++same->times;
    }
  }
  // An index past an array is also logged as the access that it makes.
  std::vector<Report> kept;
  std::ranges::copy_if(distinct, std::back_inserter(kept), [&](const Report& report) {
    return !report.what.starts_with("Invalid ") || report.what.ends_with("global memory") ||
           std::ranges::none_of(distinct, [&](const Report& other) {
             return other.is_overrun() && other.lines == report.lines;
           });
  });
  return kept;
}

std::string describe(const Report& report, const LineQuoter& quote) {
  std::string text = "\n  " + report.what;
  if (report.times > 1) text += fmt::format(", {} times", report.times);
  if (!report.items.empty()) {
    text += fmt::format(", {}by work-item {}", report.times > 1 ? "first " : "",
                        join(report.items, " and "));
  }
  for (const auto& [file, line] : report.lines) text += "\n    " + quote({file, line});
  return text;
}

}  // namespace

Finding oclgrind_finding(std::string_view log, const std::string& kernel, const LineQuoter& quote) {
  std::vector<Report> reports = parse(log);
  std::erase_if(reports, [](const Report& each) { return each.what.starts_with("Oclgrind:"); });
  std::string text = fmt::format("Oclgrind found faults in kernel '{}':", kernel);
  for (const Report& report : merge(reports)) text += describe(report, quote);
  if (std::ranges::any_of(reports, [](const Report& each) {
        return each.what.find("data race") != each.what.npos && each.has_atomic && each.has_load;
      })) {
    text +=
        "\nTo Oclgrind, a load of what atomics change is a race even if it is volatile. If it is "
        "the "
        "first guess of a compare-and-swap loop, start from 0, or read with atomic_or(p, 0). "
        "--sanitize accepts a volatile load.";
  }
  if (const std::string_view most = between(log, "Oclgrind: ", " errors generated");
      !most.empty()) {
    text += fmt::format(
        "\nOclgrind's log was cut short after {} errors, so the counts are too low and other "
        "faults "
        "may be missing. OCLGRIND_MAX_ERRORS raises that limit.",
        most);
  }
  return {Kind::simulated, text, kernel};
}

}  // namespace puzzler::check
