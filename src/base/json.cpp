#include "base/json.hpp"

#include <set>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "puzzler/error.hpp"

namespace puzzler {

std::string to_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string plain(const Json& value) {
  if (value.is_null()) return {};
  return value.is_string() ? value.get<std::string>() : to_text(value);
}

Json read_json(const std::string& path) {
  std::vector<std::set<std::string>> keys;  // Of each object that is open.
  const auto check = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > 32) fail(ErrorKind::input, "{} is nested more than 32 deep", quote(path));
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(plain(value)).second) {
      fail(ErrorKind::input, "{} has the key {} twice in one object; keep one", quote(path),
           quote(plain(value)));
    }
    return true;
  };
  try {
    Json json = Json::parse(read_text(path, 64 << 20), check, true, true);
    if (!json.is_object()) fail(ErrorKind::input, "{} must hold a JSON object", quote(path));
    return json;
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    fail(ErrorKind::input, "{} is not JSON:{}", quote(path), message.substr(message.find(']') + 1));
  }
}

Json read_json(const std::string& path, std::string_view format, int version) {
  Json json = read_json(path);
  if (plain(json["format"]) != format || !json["version"].is_number_integer())
    fail(ErrorKind::input, "{} does not have the format {}", quote(path), format);
  if (json["version"] > version) {
    fail(ErrorKind::input,
         "{} is from a later puzzler: it has version {}, and this one reads up to {}", quote(path),
         plain(json["version"]), version);
  }
  return json;
}

std::string csv_cell(const Json& value) {
  std::string text = plain(value);
  if (!value.is_string()) return text;
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, 1, '\'');
  if (text.find_first_of(",;\t\"\r\n") == std::string::npos) return text;
  return '"' + replace_all(text, "\"", "\"\"") + '"';
}

}  // namespace puzzler
