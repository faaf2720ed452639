// Which checks --sanitize asks for.
#pragma once

#include <string>
#include <string_view>

namespace puzzler::check {

struct Checks {
  bool bounds = false;
  bool races = false;
  bool uninit = false;
  bool arith = false;

  [[nodiscard]] bool any() const { return bounds || races || uninit || arith; }
};

/// "races,bounds"; "all" or "1"; "none", "0" or "". Throws ErrorKind::usage.
Checks parse_checks(std::string_view list);

}  // namespace puzzler::check
