#include "puzzler/check.hpp"

#include "base/text.hpp"

namespace puzzler {

void Check::reject(std::string reason) { reasons_.push_back(std::move(reason)); }

void Check::length(std::string_view field, std::uint64_t expected, std::uint64_t got) {
  if (got != expected) {
    reject(fmt::format("{} has {} items, but should have {}", field, got, expected));
  }
}

std::string Check::report() const {
  std::vector<std::string> lines = reasons_;
  if (differing_ > 0) {
    lines.push_back(fmt::format("{} of {} values differ{}", differing_, compared_,
                                differing_ > examples_.size() ? "; the first are:" : ":"));
    for (const std::string& example : examples_) lines.push_back("  " + example);
  }
  return join(lines, "\n");
}

}  // namespace puzzler
