#include "layer/oclgrind_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <vector>

#include "base/text.hpp"

namespace puzzler::ocl {
namespace {

struct Fault {
  std::string what;
  std::vector<std::size_t> lines{};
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
std::vector<Fault> parse(std::string_view log) {
  std::vector<Fault> faults;
  for (const std::string_view line : split(log, '\n')) {
    if (line.empty()) continue;
    if (faults.empty() || line.data()[-1] == '\n') {
      faults.push_back({std::string(line.substr(0, line.find(" address 0x")))});
    }
    const std::string_view digits = between(line, "At line ", " ");
    std::size_t number = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (number > 0) faults.back().lines.push_back(number);
    if (const std::string_view item = between(line, " Global(", ")"); !item.empty()) {
      faults.back().items.push_back(fmt::format("({})", item));
    }
  }
  return faults;
}

}  // namespace

std::string condense_oclgrind_log(std::string_view log, const KernelSource& source) {
  std::vector<Fault> distinct;
  for (Fault& fault : parse(log)) {
    if (fault.what.starts_with("Oclgrind:")) continue;  // It says that it will report no more.
    std::sort(fault.lines.begin(), fault.lines.end());
    fault.lines.erase(std::unique(fault.lines.begin(), fault.lines.end()), fault.lines.end());
    const auto same = std::find_if(distinct.begin(), distinct.end(), [&](const Fault& seen) {
      return seen.what == fault.what && seen.lines == fault.lines;
    });
    if (same == distinct.end()) {
      distinct.push_back(fault);
    } else {
      ++same->times;
    }
  }

  std::string text;
  for (const Fault& fault : distinct) {
    text += "\n  " + fault.what;
    if (fault.times > 1) text += fmt::format(", {} times", fault.times);
    if (!fault.items.empty()) {
      text += fmt::format(", {}by work-item {}", fault.times > 1 ? "first " : "",
                          join(fault.items, " and "));
    }
    for (const std::size_t line : fault.lines) {
      text += fmt::format("\n    {}: {}", source.origin(line), source.line_text(line));
    }
  }
  return text;
}

}  // namespace puzzler::ocl
