#include "check/saves.hpp"

#include "base/text.hpp"
#include "puzzler/error.hpp"

namespace puzzler::check {

std::vector<Save> parse_saves(std::string_view list) {
  std::vector<Save> saves;
  for (const std::string_view item : split(list, ',')) {
    const std::vector<std::string_view> parts = split(item, '@');
    if (item.empty()) continue;
    if (parts.size() > 2 || parts.front().empty() || parts.back().empty())
      fail(ErrorKind::usage, "--save takes NAME, NAME@KERNEL or NAME@NUMBER, not {}", quote(item));
    saves.push_back({item, parts.front(), parts.size() > 1 ? parts.back() : ""});
  }
  return saves;
}

}  // namespace puzzler::check
