#include "grade/parts.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "grade/config_values.hpp"
#include "model/registry.hpp"

namespace puzzler::grade {
namespace {

constexpr const char* wanted_bands =
    "two or more [score, mark] pairs, with rising scores and marks that never fall, all below 1e9";

bool is_modest(const Json& item) { return item.is_number() && item > -1e9 && item < 1e9; }

RelativeBand parse_speed(const Json& value, const std::string& key) {
  const std::string text = lower_case(trim(plain(value)));
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  std::string_view rest = trim(end);
  const bool has_number = end != text.c_str() && std::abs(number) < 1e9;
  if (has_number && rest == "%") return {number / 100, 1, 0, plain(value)};
  const bool has_factor = has_number && number > 1e-9 && rest.starts_with('x');
  rest = has_factor ? trim(rest.substr(1)) : text;
  if (!is_word(value) || (rest != "reference" && rest != "built-in")) {
    refuse("a point of " + key, value,
           R"(a speed such as "reference", "4x reference", "50%", "0.5x built-in" or "built-in"; )"
           "or else every point must be a score");
  }
  return {rest == "built-in" ? 1.0 : 0.0, has_factor ? number : 1, 0, plain(value)};
}

void parse_bands(const Json& value, const std::string& key, PuzzleRules& rules) {
  if (!value.is_array() || value.size() < 2) refuse(key, value, wanted_bands);
  double least_mark = 0;
  for (const Json& point : value) {
    if (!point.is_array() || point.size() != 2 || !is_modest(point[1]) || point[1] < least_mark)
      refuse(key, value, wanted_bands);
    least_mark = point[1];
    if (value[0][0].is_string()) {
      RelativeBand band = parse_speed(point[0], key);
      band.mark = point[1];
      // "8x reference" and "50%" can be put in order only once they have been measured.
      for (const RelativeBand& earlier : rules.relative_bands) {
        if (earlier.share >= band.share && earlier.factor >= band.factor)
          refuse(key, value, "in order of rising speed");
      }
      rules.relative_bands.push_back(band);
    } else {
      if (!is_modest(point[0]) || (!rules.bands.empty() && point[0] <= rules.bands.back().first))
        refuse(key, value, wanted_bands);
      rules.bands.emplace_back(point[0], point[1]);
    }
  }
}

std::string parse_engine(const Json& value, const std::string& key, const std::string& puzzle) {
  if (!is_word(value) || !plain(value).starts_with(puzzle + "."))
    refuse(key, value, fmt::format("a name such as \"{}.mine\"", puzzle));
  return value;
}

PuzzleRules parse_rules(const std::string& puzzle, const Json& value, const std::string& key,
                        const Json& config) {
  PuzzleRules rules{find_puzzle(puzzle).name, puzzle + ".mine"};
  if (value.contains("engine"))
    rules.engine = parse_engine(value["engine"], key + ".engine", puzzle);
  if (value.contains("built_in"))
    rules.built_in = find_engine(parse_engine(value["built_in"], key + ".built_in", puzzle)).name;
  if (value.contains("weight")) rules.weight = positive(value["weight"], key + ".weight");
  if (value.contains("timed")) {
    if (!value["timed"].is_boolean()) refuse(key + ".timed", value["timed"], "true or false");
    rules.is_timed = value["timed"];
  }
  if (value.contains("bands")) {
    if (!rules.is_timed) refuse(key + ".bands", value["bands"], "left out of an untimed part");
    parse_bands(value["bands"], key + ".bands", rules);
  } else if (config.contains("bands") && rules.is_timed) {
    parse_bands(config["bands"], "bands", rules);
  }
  return rules;
}

void add_part(Parts& parts, const std::string& name, const Json& value, const Json& config) {
  const std::string key = "parts." + name;
  if (trim(name) != name || name.empty() ||
      std::ranges::any_of(name, [](unsigned char c) { return std::iscntrl(c) != 0; }))
    refuse("the name of a part", name, "one line, without spaces at its ends");
  if (value.is_object() && !value.contains("puzzle")) {
    require_object(value, key + ", which names no \"puzzle\",", {"weight", "out_of"});
    parts.manual.push_back({name, positive(value.value("weight", Json(1)), key + ".weight"),
                            positive(value.value("out_of", Json(100)), key + ".out_of")});
    return;
  }
  require_object(value, key, {"puzzle", "engine", "weight", "bands", "timed", "built_in"});
  if (!is_word(value["puzzle"])) refuse(key + ".puzzle", value["puzzle"], "a puzzle's name");
  parts.puzzles.push_back(parse_rules(value["puzzle"], value, key, config));
  parts.puzzles.back().part = name;
}

Parts parse_described(const Json& config) {
  const auto section = [&](const char* key) {
    Json value = config.value(key, Json::object());
    if (!value.is_object()) refuse(key, value, R"(an object, such as {"NAME": {"weight": 2}})");
    return value;
  };
  Parts parts;
  const Json puzzles = section("puzzles");
  for (const auto& item : puzzles.items()) {
    const std::string key = "puzzles." + item.key();
    require_object(item.value(), key, {"engine", "weight", "bands", "timed", "built_in"});
    parts.puzzles.push_back(parse_rules(item.key(), item.value(), key, config));
  }
  const Json named = section("parts");
  for (const auto& item : named.items()) add_part(parts, item.key(), item.value(), config);
  return parts;
}

/// They head the columns of the instructor's marks, where case does not count.
void require_distinct(const Parts& parts) {
  std::set<std::string> taken{"total", "comment"};
  const auto take = [&](const std::string& part) {
    if (!taken.insert(lower_case(part)).second)
      fail(ErrorKind::usage, "a part cannot be called {}, since that name is taken", quote(part));
  };
  for (const PuzzleRules& rules : parts.puzzles) take(rules.part);
  for (const ManualPart& manual : parts.manual) take(manual.part);
}

}  // namespace

Parts parse_parts(const Json& config, const Words& chosen) {
  Parts parts = parse_described(config);
  require_distinct(parts);
  if (chosen.empty() && !parts.puzzles.empty()) return parts;

  Words names = chosen;
  for (const PuzzleEntry* puzzle : all_puzzles()) {
    if (chosen.empty()) names.push_back(puzzle->name);
  }
  const std::vector<PuzzleRules> described = std::exchange(parts.puzzles, {});
  for (const std::string& name : names) {
    std::vector<PuzzleRules> found;
    std::ranges::copy_if(described, std::back_inserter(found), [&](const PuzzleRules& rules) {
      return rules.name == name || rules.part == name;
    });
    if (found.empty()) found.push_back(parse_rules(name, Json::object(), name, config));
    for (const PuzzleRules& rules : found) {
      if (std::ranges::count(parts.puzzles, rules.part, &PuzzleRules::part) == 0)
        parts.puzzles.push_back(rules);
    }
  }
  require_distinct(parts);
  return parts;
}

}  // namespace puzzler::grade
