#include "grade/plan.hpp"

#include "base/text.hpp"
#include "model/registry.hpp"

namespace puzzler::grade {
namespace {

constexpr const char* format = "puzzler.grading";

/// Whatever a score depends on.
Json terms_of(const Plan& plan) {
  Json terms{{"the budget", plan.config.budget_seconds},
             {"limits.inputs", plan.config.limits.inputs},
             {"limits.file_mib", plan.config.limits.file_mib},
             {"--no-sandbox", !plan.confined}};
  for (const PuzzleRules& rules : plan.config.puzzles)
    terms["the engine for " + rules.name] = rules.engine;
  return terms;
}

}  // namespace

void Plan::save() const {
  Words puzzles;
  for (const PuzzleRules& rules : config.puzzles) puzzles.push_back(rules.name);
  // The terms of puzzles that are left out this time still hold for their records.
  Json terms = exists(store.plan()) ? read_json(store.plan(), format, 1)["terms"] : Json::object();
  terms.update(terms_of(*this));
  replace_file(store.plan(), to_text({{"format", format},
                                      {"version", 1},
                                      {"terms", terms},
                                      {"config", config_json},
                                      {"puzzles", puzzles},
                                      {"submissions", names},
                                      {"plugins", plugins},
                                      {"hidden", hidden},
                                      {"device_choice", device_choice},
                                      {"threads", threads},
                                      {"confined", confined},
                                      {"device", device}},
                                     2) +
                                 "\n");
}

void Plan::continue_saved() {
  if (!exists(store.plan())) return;
  const Json saved = read_json(store.plan(), format, 1);
  const Json terms = terms_of(*this);
  for (const auto& term : terms.items()) {
    const Json before = saved.at("terms").value(term.key(), term.value());
    if (before == term.value()) continue;
    fail(ErrorKind::usage,
         "{} was {} when {} was begun, and is now {}; keep it the same to resume, or give another "
         "--out",
         term.key(), plain(before), quote(store.folder().string()), plain(term.value()));
  }
  device = saved.at("device");
}

Plan Plan::load(const Store& store) {
  const Json saved = read_json(store.plan(), format, 1);
  for (const Json& plugin : saved.at("plugins")) load_plugin(plugin);
  return {store,
          saved.at("config"),
          parse_config(saved.at("config"), store.plan(), saved.at("puzzles")),
          saved.at("submissions"),
          saved.at("plugins"),
          saved.at("hidden"),
          saved.at("device_choice"),
          saved.at("threads"),
          saved.at("confined")};
}

}  // namespace puzzler::grade
