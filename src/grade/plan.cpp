#include "grade/plan.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "grade/records.hpp"
#include "model/registry.hpp"
#include "puzzler/log.hpp"

namespace puzzler::grade {
namespace {

constexpr const char* format = "puzzler.grading";
const std::string engine_term = "the engine for ";

struct SavedPlan {
  int marking_rule = first_rule;
  Json terms = Json::object();
  Json config = Json::object();
  Words parts{};
  Words names{};
  Words plugins{};
  Words hidden{};
  std::string device_choice{};
  std::string threads{};
  bool confined = true;
  std::string device{};
  std::string deadline_flag{};

  void fields(RecordFields& field) {
    field.added("marking_rule", marking_rule);
    field("terms", terms);
    field("config", config);
    field("puzzles", parts);
    field("submissions", names);
    field("plugins", plugins);
    field("hidden", hidden);
    field("device_choice", device_choice);
    field("threads", threads);
    field("confined", confined);
    field("device", device);
    field.added("deadline", deadline_flag);
  }
};

std::optional<SavedPlan> saved_plan(const Store& store) {
  return load<SavedPlan>(store.plan(), format);
}

/// Whatever a score depends on.
Json terms_of(const Plan& plan) {
  Json terms{{"the budget", plan.config.budget_seconds},
             {"limits.inputs", plan.config.limits.inputs},
             {"limits.file_mib", plan.config.limits.file_mib},
             {"limits.ladder_mib", plan.config.limits.ladder_mib},
             {"timing.clock", plan.times_pipes() ? "pipes" : "solve"},
             {"--no-sandbox", !plan.confined}};
  for (const PuzzleRules& rules : plan.config.puzzles) {
    if (plan.marking_rule == first_rule && !rules.relative_bands.empty()) {
      fail(ErrorKind::usage,
           "{} was begun by the first release, whose bands are scores; give scores for {}, or "
           "another --out",
           quote(plan.store.folder().string()), rules.part);
    }
    terms[engine_term + rules.part] = rules.engine;
    terms["\"timed\" for " + rules.part] = rules.is_timed;
  }
  return terms;
}

}  // namespace

void Plan::note(const std::string& sentence) {
  log_line(LogLevel::info, "{}", sentence);
  notes.push_back(sentence);
}

std::string Plan::deadline() const {
  if (deadline_flag == "none") return {};
  return deadline_flag.empty() ? config.term.deadline : deadline_flag;
}

void Plan::save() const {
  Words parts;
  for (const PuzzleRules& rules : config.puzzles) parts.push_back(rules.part);
  // The terms of puzzles that are left out this time still hold for their records.
  Json terms = saved_plan(store).value_or(SavedPlan{}).terms;
  terms.update(terms_of(*this));
  grade::save(store.plan(),
              SavedPlan{marking_rule, terms, config_json, parts, names, plugins, hidden,
                        device_choice, threads, confined, device, deadline_flag},
              format);
}

Words Plan::parts_left_out() const {
  const Json before = saved_plan(store).value_or(SavedPlan{}).terms;
  const Json now = terms_of(*this);
  Words parts;
  for (const auto& term : before.items()) {
    if (term.key().starts_with(engine_term) && !now.contains(term.key()))
      parts.push_back(term.key().substr(engine_term.size()));
  }
  return parts;
}

void Plan::continue_saved() {
  const std::optional<SavedPlan> saved = saved_plan(store);
  if (!saved) return;
  marking_rule = saved->marking_rule;
  device = saved->device;
  names = saved->names;
  if (deadline_flag.empty() && config.term.deadline.empty()) deadline_flag = saved->deadline_flag;
  hidden.insert(hidden.end(), saved->hidden.begin(), saved->hidden.end());
  std::sort(hidden.begin(), hidden.end());
  hidden.erase(std::unique(hidden.begin(), hidden.end()), hidden.end());
  const Json terms = terms_of(*this);
  for (const auto& term : terms.items()) {
    const Json before = saved->terms.value(term.key(), term.value());
    if (before == term.value()) continue;
    fail(ErrorKind::usage,
         "{} was {} when {} was begun, and is now {}; keep it the same to resume, or give another "
         "--out",
         term.key(), plain(before), quote(store.folder().string()), plain(term.value()));
  }
  for (const std::string& part : parts_left_out())
    note(fmt::format("{} was graded before, but is left out of these totals.", quote(part)));
  if (deadline().empty() && saved->config.contains("deadline"))
    note("The last run's config had a deadline, but there is none now, so nobody is late.");
}

Plan Plan::load(const Store& store) {
  const std::optional<SavedPlan> saved = saved_plan(store);
  if (!saved) fail(ErrorKind::io, "there is no file {}", quote(store.plan().string()));
  for (const std::string& plugin : saved->plugins) load_plugin(plugin);
  return {.store = store,
          .config_json = saved->config,
          .config = parse_config(saved->config, store.plan(), saved->parts),
          .names = saved->names,
          .plugins = saved->plugins,
          .hidden = saved->hidden,
          .device_choice = saved->device_choice,
          .threads = saved->threads,
          .confined = saved->confined,
          .marking_rule = saved->marking_rule};
}

}  // namespace puzzler::grade
