#include "host/settings.hpp"

#include "base/text.hpp"
#include "puzzler/error.hpp"

namespace puzzler {

DebugMode parse_debug_mode(std::string_view text) {
  const std::string mode = lower_case(trim(text));
  if (mode.empty() || mode == "0" || mode == "off" || mode == "false") return DebugMode::off;
  if (mode == "1" || mode == "on" || mode == "true") return DebugMode::on;
  if (mode == "deep") return DebugMode::deep;
  fail(ErrorKind::usage, "PUZZLER_DEBUG (--debug) must be 0, 1 or deep, not {}", quote(text));
}

}  // namespace puzzler
