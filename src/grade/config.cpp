#include "grade/config.hpp"

#include <array>
#include <filesystem>

#include "base/text.hpp"
#include "grade/config_values.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {
namespace {

constexpr std::array<std::pair<const char*, double Limits::*>, 11> limit_keys{{
    {"build_seconds", &Limits::build_seconds},
    {"startup_seconds", &Limits::startup_seconds},
    {"memory_mib", &Limits::memory_mib},
    {"processes", &Limits::processes},
    {"disk_mib", &Limits::disk_mib},
    {"log_mib", &Limits::log_mib},
    {"inputs", &Limits::inputs},
    {"file_mib", &Limits::file_mib},
    {"ladder_mib", &Limits::ladder_mib},
    {"reference_seconds", &Limits::reference_seconds},
    {"appeal_seconds", &Limits::appeal_seconds},
}};

Timing parse_timing(const Json& value) {
  require_object(value, "timing", {"climbs", "patience_seconds", "clock"});
  Timing timing;
  const Json climbs = value.value("climbs", Json(static_cast<int>(timing.climbs)));
  if (!climbs.is_number_integer() || climbs < 1 || climbs > 100)
    refuse("timing.climbs", climbs, "a whole number from 1 to 100");
  timing.climbs = climbs;
  const Json patience = value.value("patience_seconds", Json(timing.patience_seconds));
  timing.patience_seconds = patience == 0 ? 0 : positive(patience, "timing.patience_seconds");
  const Json clock = value.value("clock", Json("solve"));
  if (clock != "solve" && clock != "pipes") refuse("timing.clock", clock, R"("solve" or "pipes")");
  timing.includes_pipes = clock == "pipes";
  return timing;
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

Config parse_all(const Json& json, const Words& chosen) {
  require_object(
      json, "the config",
      {"version", "budget_seconds", "puzzles", "parts", "bands", "marks", "timing", "limits",
       "expose", "sbatch", "deadline", "extensions", "late", "build", "environment", "starter"});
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
  config.timing = parse_timing(json.value("timing", Json::object()));
  const Json marks = json.value("marks", Json(""));
  if (!is_word(marks)) refuse("marks", marks, "the path of a CSV file");
  config.marks_file = marks;
  Parts parts = parse_parts(json, chosen);
  config.puzzles = std::move(parts.puzzles);
  config.manual = std::move(parts.manual);
  return config;
}

}  // namespace

Config parse_config(const Json& json, const std::string& source, const Words& chosen) {
  try {
    return parse_all(json, chosen);
  } catch (const Error& error) {
    if (source.empty()) throw;
    fail(ErrorKind::usage, "in {}: {}", quote(source), error.what());
  }
}

}  // namespace puzzler::grade
