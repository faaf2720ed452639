#include "grade/timing/baselines.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "grade/timing/climbs.hpp"
#include "puzzler/log.hpp"
#include "run/supervisor.hpp"

namespace puzzler::grade {
namespace {

/// Our engines cannot run in the sandbox, which hides them. A course-style checkout's clock covers
/// the sandbox's start, so each of their solves is charged for starting an empty one.
class AsIfConfined : public Contestant {
 public:
  AsIfConfined(std::unique_ptr<Contestant> ours, Invocation empty)
      : ours_(std::move(ours)), empty_(std::move(empty)) {}

  Reply ask(const Question& question, double limit_seconds) override {
    const double start = now_seconds();
    output_of(empty_, 120);
    const double seconds = now_seconds() - start;
    Reply reply = ours_->ask(question, limit_seconds);
    reply.seconds += seconds;
    return reply;
  }

 private:
  std::unique_ptr<Contestant> ours_;
  Invocation empty_;
};

/// The first release timed its baselines as projects, whatever they were drawn beside.
bool is_course(const Plan& plan, const Conditions& conditions) {
  return conditions.kind == "course" && plan.marking_rule != first_rule;
}

std::unique_ptr<Contestant> enter(const Plan& plan, const Machine& machine, bool as_course,
                                  const std::string& engine, const fs::path& cell) {
  Words command{"env", "PUZZLER_DEVICE=" + plan.device_choice, "PUZZLER_THREADS=" + plan.threads};
  const Limits limits{.startup_seconds = startup_seconds(plan, Outputs::trusted)};
  if (!as_course) {
    command.insert(command.end(), {runner_program(), "baseline", engine,
                                   prefix_folder() / "lib/libpuzzler_engines.so"});
    command.insert(command.end(), plan.plugins.begin(), plan.plugins.end());
    return hosted_engine({{command}, limits}, plan.times_pipes());
  }
  command.insert(command.end(), {prefix_folder() / "bin/execute_puzzle", engine, "0"});
  for (const std::string& plugin : plan.plugins) command.push_back("--plugin=" + plugin);
  return std::make_unique<AsIfConfined>(course_program({{command}, limits}, {{"true"}}, engine),
                                        machine.sandbox.invoke(cell, {"true"}, &machine.access));
}

void time_baseline(const Plan& plan, const Machine& machine, const Conditions& conditions,
                   const std::string& engine, bool is_patient) {
  const fs::path path = baseline_file(plan, conditions, engine);
  const fs::path cell = plan.store.cell("baseline " + path.stem().string());
  machine.sandbox.furnish(cell);
  const Outcome outcome = best_climb(
      plan, conditions.rules,
      [&] { return enter(plan, machine, is_course(plan, conditions), engine, cell); },
      Outputs::trusted, is_patient);
  remove_tree(cell);
  if (outcome.verdict != "correct") {
    machine.probe();  // A dead device is the better explanation.
    fail(ErrorKind::engine, "{} sets the scale of marks, but it failed {}\n{}", engine,
         outcome.message, trim(outcome.log));
  }
  const LadderEnd end = outcome.score.end;
  save(path, Baseline{outcome.score.value, end == LadderEnd::cap || end == LadderEnd::size,
                      outcome.pace});
}

}  // namespace

Words baseline_engines(const PuzzleRules& rules) {
  if (!rules.is_timed) return {};
  Words engines{rules.name + ".ref"};
  if (!rules.built_in.empty()) return {engines[0], rules.built_in};
  for (const char* variant : {"opt", "tbb", "opencl"}) {
    if (const EngineEntry* engine = engine_variant(find_puzzle(rules.name), variant))
      return {engines[0], engine->name};
  }
  return engines;
}

fs::path baseline_file(const Plan& plan, const Conditions& conditions, const std::string& engine) {
  const PuzzleRules& rules = conditions.rules;
  return plan.store.baseline(conditions.machine,
                             engine + (rules.part == rules.name ? "" : " for " + rules.part) +
                                 (is_course(plan, conditions) ? " as a course's" : ""));
}

bool has_baselines(const Plan& plan, const Conditions& conditions) {
  return std::ranges::all_of(baseline_engines(conditions.rules), [&](const std::string& engine) {
    return exists(baseline_file(plan, conditions, engine));
  });
}

bool time_baselines(const Plan& plan, const Machine& machine, const Conditions& conditions,
                    bool is_patient) {
  for (const std::string& engine : baseline_engines(conditions.rules)) {
    const fs::path path = baseline_file(plan, conditions, engine);
    const Lock lock(plan.store.vault() / "locks" / ("baseline " + path.filename().string()));
    if (exists(path)) continue;
    log_line(LogLevel::info, "timing {}, for the scale", engine);
    const Supervised run = supervise(
        [&](const Post& /*post*/) { time_baseline(plan, machine, conditions, engine, is_patient); },
        std::nullopt);
    if (run.failure) throw Error(*run.failure);
    is_patient &= load<Baseline>(path).value().pace.disturbance.empty();
  }
  return is_patient;
}

}  // namespace puzzler::grade
