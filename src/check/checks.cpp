#include "check/checks.hpp"

#include <set>

#include "base/text.hpp"
#include "puzzler/error.hpp"

namespace puzzler::check {

Checks parse_checks(std::string_view list) {
  static const std::map<std::string, bool Checks::*> names{{"bounds", &Checks::bounds},
                                                           {"races", &Checks::races},
                                                           {"uninit", &Checks::uninit},
                                                           {"arith", &Checks::arith}};
  const std::string text = replace_keys(lower_case(trim(list)), {{" ", ","}, {";", ","}});
  if (std::set<std::string>{"0", "off", "false", "none"}.contains(text)) return {};
  Checks checks;
  for (const std::string_view piece : split(text, ',')) {
    const std::string word(piece);
    if (std::set<std::string>{"1", "on", "true", "all"}.contains(word)) {
      checks = {true, true, true, true};
    } else if (names.contains(word)) {
      checks.*names.at(word) = true;
    } else if (!word.empty()) {
      fail(ErrorKind::usage, "PUZZLER_SANITIZE (--sanitize) has no check called {}; {}",
           quote(word), suggest(word, {"bounds", "races", "uninit", "arith", "all", "none"}));
    }
  }
  return checks;
}

}  // namespace puzzler::check
