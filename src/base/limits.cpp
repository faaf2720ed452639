#include "base/limits.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <vector>

#include "base/text.hpp"
#include "puzzler/error.hpp"

namespace puzzler {
namespace {

struct LimitKey {
  std::string_view name;
  std::uint64_t Limits::*limit;
};

constexpr std::array<LimitKey, 8> limit_keys{{
    {"max_alloc", &Limits::max_alloc},
    {"global_mem", &Limits::global_mem},
    {"local_mem", &Limits::local_mem},
    {"constant_mem", &Limits::constant_mem},
    {"work_group", &Limits::work_group},
    {"launch_items", &Limits::launch_items},
    {"launch_groups", &Limits::launch_groups},
    {"host_mem", &Limits::host_mem},
}};

/// "64", "16k", "1 mb" or "2gib", in powers of 1024; 0 for anything else.
std::uint64_t parse_quantity(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (status != std::errc()) return 0;
  const std::string_view unit = trim(text.substr(end - text.data()));
  if (unit.empty() || unit == "b") return number;
  const std::size_t power = std::string_view("kmgt").find(unit.front());
  const std::string_view rest = unit.substr(1);
  if (power == std::string_view::npos || !(rest.empty() || rest == "b" || rest == "ib")) return 0;
  return saturating_product(number, std::uint64_t{1} << (10 * (power + 1)));
}

}  // namespace

Limits parse_limits(std::string_view text) {
  constexpr std::string_view what = "PUZZLER_LIMITS (--limits)";
  std::string list = lower_case(text);
  std::replace(list.begin(), list.end(), ';', ',');
  Limits limits;
  for (const std::string_view entry : split(list, ',')) {
    if (entry.empty()) continue;
    const std::vector<std::string_view> sides = split(entry, '=');
    const auto* key = std::find_if(limit_keys.begin(), limit_keys.end(),
                                   [&](const LimitKey& known) { return known.name == sides[0]; });
    if (key == limit_keys.end()) {
      std::vector<std::string> names;
      names.reserve(limit_keys.size());
      for (const LimitKey& known : limit_keys) names.emplace_back(known.name);
      fail(ErrorKind::usage, "{} has no limit called {}; {}", what, quote(sides[0]),
           suggest(sides[0], names));
    }
    const std::uint64_t value = sides.size() == 2 ? parse_quantity(sides[1]) : 0;
    if (value == 0 || value == unlimited) {
      fail(ErrorKind::usage, "{}: {} needs a positive whole number, such as {}=64 or {}=16K", what,
           quote(entry), key->name, key->name);
    }
    limits.*key->limit = value;
  }
  return limits;
}

}  // namespace puzzler
