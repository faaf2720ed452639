#include "grade/config_values.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {

void refuse(std::string_view key, const Json& value, std::string_view wanted) {
  fail(ErrorKind::usage, "{} is {}, but must be {}", key, shorten(to_text(value), 80), wanted);
}

void require_object(const Json& value, std::string_view key, const Words& known) {
  if (!value.is_object()) refuse(key, value, "an object, in braces");
  for (const auto& item : value.items()) {
    if (std::find(known.begin(), known.end(), item.key()) == known.end())
      fail(ErrorKind::usage, "{} has no key {}; {}", key, quote(item.key()),
           suggest(item.key(), known));
  }
}

double positive(const Json& value, std::string_view key) {
  if (!value.is_number() || value <= 0 || value >= 1e9)
    refuse(key, value, "a positive number, below 1e9");
  return value;
}

bool is_word(const Json& value) {
  return value.is_string() && plain(value).find('\0') == std::string::npos;
}

Words words(const Json& value, std::string_view key) {
  if (!value.is_array() || !std::all_of(value.begin(), value.end(), is_word))
    refuse(key, value, "a list of strings");
  return value;
}

}  // namespace puzzler::grade
