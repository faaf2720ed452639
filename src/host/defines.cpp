#include "host/defines.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "puzzler/error.hpp"

namespace puzzler {

Values parse_defines(const std::vector<std::string>& words) {
  Values values;
  for (const std::string_view word : words) {
    const std::size_t equals = word.find('=');
    const std::string_view name = trim(word.substr(0, equals));
    const std::string_view value = equals == word.npos ? "1" : trim(word.substr(equals + 1));
    require_definition(name, value, "--define");
    values[std::string(name)] = value;
  }
  return values;
}

void require_definition(std::string_view name, std::string_view value, std::string_view source) {
  constexpr std::size_t max_letters = 100;
  if (name.empty() || name.size() > max_letters || (name[0] >= '0' && name[0] <= '9') ||
      !std::ranges::all_of(name, is_name_letter)) {
    fail(ErrorKind::usage, "{} has the name {}, which is not that of a macro", source, quote(name));
  }
  // Drivers differ in how they split and unquote their options.
  const auto is_plain = [](char c) {
    return c > ' ' && c <= '~' && c != '"' && c != '\'' && c != '\\';
  };
  if (value.empty() || value.size() > max_letters || !std::ranges::all_of(value, is_plain)) {
    fail(ErrorKind::usage,
         "{} gives {} the value {}, but a value is 1 to {} ASCII characters, without spaces, "
         "quotes or backslashes",
         source, name, quote(value), max_letters);
  }
}

bool is_name_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

std::string describe_values(const Values& values) {
  std::string text;
  for (const auto& [name, value] : values) text += fmt::format(" {}={}", name, value);
  return std::string(trim(text));
}

}  // namespace puzzler
