#include "check/finding.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "puzzler/error.hpp"

namespace puzzler::check {
namespace {

constexpr std::array<std::string_view, 12> kind_names{
    "transfer",      "lifetime",      "call", "crash",   "timeout",    "read_only",
    "out_of_bounds", "uninitialised", "race", "barrier", "arithmetic", "simulated"};

}  // namespace

std::string_view name_of(Kind kind) { return kind_names.at(static_cast<std::size_t>(kind)); }

Kind parse_kind(std::string_view name) {
  const std::string word =
      replace_keys(lower_case(trim(name)), {{"-", "_"}, {"initialized", "initialised"}});
  const auto* const found = std::find(kind_names.begin(), kind_names.end(), word);
  if (found == kind_names.end()) {
    fail(ErrorKind::usage, "there is no kind of finding called {}; {}", quote(name),
         suggest(word, {kind_names.begin(), kind_names.end()}));
  }
  return static_cast<Kind>(found - kind_names.begin());
}

}  // namespace puzzler::check
