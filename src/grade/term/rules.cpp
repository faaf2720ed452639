#include "grade/term/rules.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "grade/config_values.hpp"
#include "grade/people/moment.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {
namespace {

std::string text_at(const Json& object, const char* name, const std::string& key) {
  const Json value = object.value(name, Json(""));
  if (!is_word(value)) refuse(key, value, "a string");
  return value;
}

Words assignments(const Json& value, const std::string& key) {
  if (!value.is_object()) refuse(key, value, R"(an object, such as {"NAME": "value"})");
  Words made;
  for (const auto& item : value.items()) {
    const std::string& name = item.key();
    if (name.empty() || !std::all_of(name.begin(), name.end(), [](unsigned char c) {
          return std::isalnum(c) != 0 || c == '_';
        }))
      refuse("a name in " + key, name, "letters, digits and _");
    if (!is_word(item.value()) && !item.value().is_number())
      refuse(key + "." + name, item.value(), "a string");
    made.push_back(name + "=" + plain(item.value()));
  }
  return made;
}

Words parse_environment(const Json& value) {
  Words environment = assignments(value, "environment");
  for (const std::string& variable : environment) {
    for (const char* ours : {"PATH=", "HOME=", "LD_LIBRARY_PATH=", "LD_PRELOAD=", "OCL_ICD_",
                             "PUZZLER_", "HPCE_SELECT_", "CUDA_VISIBLE_DEVICES="}) {
      if (!variable.starts_with(ours)) continue;
      fail(ErrorKind::usage, "environment cannot set {}, which the grader looks after",
           variable.substr(0, variable.find('=')));
    }
  }
  return environment;
}

BuildHelp parse_build(const Json& value) {
  require_object(value, "build", {"old_tbb", "variables", "flags", "overlay"});
  const Json old_tbb = value.value("old_tbb", Json(false));
  if (!old_tbb.is_boolean()) refuse("build.old_tbb", old_tbb, "true or false");
  return {old_tbb, assignments(value.value("variables", Json::object()), "build.variables"),
          words(value.value("flags", Json::array()), "build.flags"),
          text_at(value, "overlay", "build.overlay")};
}

LateRule parse_late(const Json& value) {
  require_object(value, "late", {"marks_per_day", "days"});
  if (value.size() != 2) refuse("late", value, R"(such as {"marks_per_day": 10, "days": 3})");
  return {positive(value["marks_per_day"], "late.marks_per_day"),
          positive(value["days"], "late.days")};
}

}  // namespace

TermRules parse_term_rules(const Json& config) {
  TermRules rules{.deadline = text_at(config, "deadline", "deadline"),
                  .extensions = text_at(config, "extensions", "extensions"),
                  .build = parse_build(config.value("build", Json::object())),
                  .environment = parse_environment(config.value("environment", Json::object())),
                  .starter = text_at(config, "starter", "starter")};
  if (config.contains("deadline")) parse_moment(rules.deadline, "deadline");
  if (config.contains("late")) rules.late = parse_late(config["late"]);
  return rules;
}

void anchor_paths(Json& config, const std::filesystem::path& folder) {
  for (const char* key : {"/extensions", "/marks", "/starter", "/build/overlay"}) {
    const Json::json_pointer pointer(key);
    if (config.contains(pointer) && is_word(config[pointer]) && !plain(config[pointer]).empty())
      config[pointer] = (absolute(folder) / plain(config[pointer])).lexically_normal().string();
  }
}

}  // namespace puzzler::grade
