#include "grade/config.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/text.hpp"
#include "grade/config_values.hpp"
#include "model/registry.hpp"

namespace puzzler::grade {
namespace {

constexpr std::array<std::pair<const char*, double Limits::*>, 10> limit_keys{{
    {"build_seconds", &Limits::build_seconds},
    {"startup_seconds", &Limits::startup_seconds},
    {"memory_mib", &Limits::memory_mib},
    {"processes", &Limits::processes},
    {"disk_mib", &Limits::disk_mib},
    {"log_mib", &Limits::log_mib},
    {"inputs", &Limits::inputs},
    {"file_mib", &Limits::file_mib},
    {"reference_seconds", &Limits::reference_seconds},
    {"appeal_seconds", &Limits::appeal_seconds},
}};

std::vector<std::pair<double, double>> parse_bands(const Json& value, const std::string& key) {
  constexpr const char* wanted =
      "two or more [score, mark] pairs, with rising scores and marks that never fall, all below "
      "1e9";
  const auto is_modest = [](const Json& item) {
    return item.is_number() && item > -1e9 && item < 1e9;
  };
  if (!value.is_array() || value.size() < 2) refuse(key, value, wanted);
  std::vector<std::pair<double, double>> bands;
  for (const Json& point : value) {
    if (!point.is_array() || point.size() != 2 || !is_modest(point[0]) || !is_modest(point[1]) ||
        point[1] < 0 ||
        (!bands.empty() && (point[0] <= bands.back().first || point[1] < bands.back().second))) {
      refuse(key, value, wanted);
    }
    bands.emplace_back(point[0], point[1]);
  }
  return bands;
}

PuzzleRules parse_rules(const std::string& name, const Json& value) {
  const std::string key = "puzzles." + name;
  require_object(value, key, {"engine", "weight", "bands"});
  PuzzleRules rules{find_puzzle(name).name, name + ".mine"};
  if (value.contains("engine")) {
    if (!is_word(value["engine"]) || !plain(value["engine"]).starts_with(name + "."))
      refuse(key + ".engine", value["engine"], fmt::format("a name such as \"{}\"", rules.engine));
    rules.engine = value["engine"];
  }
  if (value.contains("weight")) rules.weight = positive(value["weight"], key + ".weight");
  if (value.contains("bands")) rules.bands = parse_bands(value["bands"], key + ".bands");
  return rules;
}

Limits parse_limits(const Json& value) {
  Words known;
  for (const auto& [name, limit] : limit_keys) known.emplace_back(name);
  require_object(value, "limits", known);
  Limits limits;
  for (const auto& [name, limit] : limit_keys) {
    if (value.contains(name)) limits.*limit = positive(value[name], std::string("limits.") + name);
  }
  return limits;
}

Config parse_all(const Json& json) {
  require_object(json, "the config",
                 {"version", "budget_seconds", "puzzles", "limits", "expose", "sbatch", "deadline",
                  "extensions", "late", "build", "environment", "starter"});
  if (json.contains("version") && json["version"] != 1)
    refuse("version", json["version"], "1 for this puzzler");
  Config config;
  if (json.contains("budget_seconds"))
    config.budget_seconds = positive(json["budget_seconds"], "budget_seconds");
  config.limits = parse_limits(json.value("limits", Json::object()));
  config.term = parse_term_rules(json);
  config.sbatch = words(json.value("sbatch", Json::array()), "sbatch");
  config.expose = words(json.value("expose", Json::array()), "expose");
  for (const std::filesystem::path path : config.expose) {
    std::error_code unreachable;
    if (!path.is_absolute() || canonical(path, unreachable) == "/" || unreachable)
      refuse("an item of expose", path.string(), "an absolute path that exists, other than /");
  }
  const Json puzzles = json.value("puzzles", Json::object());
  if (!puzzles.is_object())
    refuse("puzzles", puzzles, R"(an object, such as {"NAME": {"weight": 2}})");
  for (const auto& item : puzzles.items())
    config.puzzles.push_back(parse_rules(item.key(), item.value()));
  return config;
}

}  // namespace

Config parse_config(const Json& json, const std::string& source, const Words& chosen) {
  Config config;
  try {
    config = parse_all(json);
  } catch (const Error& error) {
    fail(ErrorKind::usage, "in {}: {}", quote(source), error.what());
  }
  if (chosen.empty() && !config.puzzles.empty()) return config;

  Words names = chosen;
  for (const PuzzleEntry* puzzle : all_puzzles()) {
    if (chosen.empty()) names.push_back(puzzle->name);
  }
  const std::vector<PuzzleRules> described = std::exchange(config.puzzles, {});
  for (const std::string& name : names) {
    const auto is_it = [&](const PuzzleRules& rules) { return rules.name == name; };
    if (std::any_of(config.puzzles.begin(), config.puzzles.end(), is_it)) continue;
    const auto found = std::find_if(described.begin(), described.end(), is_it);
    config.puzzles.push_back(found != described.end() ? *found : parse_rules(name, Json::object()));
  }
  return config;
}

}  // namespace puzzler::grade
