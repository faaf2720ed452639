#include "grade/examiner.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "grade/intake/build.hpp"
#include "grade/timing/baselines.hpp"
#include "grade/timing/climbs.hpp"
#include "grade/timing/diagnosis.hpp"
#include "grade/timing/hints.hpp"
#include "puzzler/log.hpp"
#include "run/supervisor.hpp"

namespace puzzler::grade {
namespace {

constexpr int max_attempts = 2;
constexpr const char* set_aside =
    "it was set aside, since the machine or the grader went down both times that it ran";

struct Begun {
  int attempts = 0;
  void fields(RecordFields& field) { field("attempts", attempts); }
};

/// Before 2018 the course's program took a number, and ran the student's solver for 0 or a name.
Words course_command(const PuzzleEntry& puzzle, const std::string& engine) {
  const bool is_default = engine == puzzle.name + ".opt";
  return {"bin/execute_puzzle", puzzle.year < 2018 && is_default ? "0" : engine, "0"};
}

Words project_command(const Sandbox& sandbox, const char* mode, const std::string& engine) {
  Words command{sandbox.runner(), mode, engine};
  for (const std::string& plugin : sandbox.definitions()) command.push_back(plugin);
  command.emplace_back("engines.so");
  return command;
}

std::string repeat_command(const JobRecord& job, const BuildRecord& built, const Outcome& outcome) {
  if (outcome.scale == 0) return build_command;
  const PuzzleEntry& puzzle = find_puzzle(job.puzzle);
  const std::string plugin = puzzle.plugin.empty() ? "" : " --plugin " + shell_word(puzzle.plugin);
  const bool sanitizes = job.diagnosis && !job.diagnosis->findings.empty();
  if (built.kind == "project") {
    return fmt::format("make && run_puzzle {} {} --seed={}{} --plugin engines.so{}",
                       shell_word(job.engine), outcome.scale, outcome.seed, plugin,
                       sanitizes ? " --sanitize" : "");
  }
  Words command = course_command(puzzle, job.engine);
  for (std::string& word : command) word = shell_word(word);
  return fmt::format(
      "{0} && create_puzzle_input {1} {2} --seed={3}{5} > in && {6}{4} < in > got"
      " && execute_puzzle 0{5} < in > expected && compare_puzzle_output --strict{5} in expected "
      "got",
      build_command, shell_word(puzzle.name), outcome.scale, outcome.seed, join(command, " "),
      plugin, sanitizes ? "puzzler debug --sanitize -- " : "");
}

}  // namespace

bool is_graded(const Plan& plan, const std::string& name) {
  const std::optional<BuildRecord> built = load<BuildRecord>(plan.store.build_record(name));
  return built && std::ranges::all_of(plan.config.puzzles, [&](const PuzzleRules& rules) {
           const std::optional<JobRecord> job =
               load<JobRecord>(plan.store.job_record(name, rules.part));
           return job &&
                  (job->credit() == 0 || plan.marking_rule == first_rule ||
                   has_baselines(plan, {rules, built->kind, machine_name(job->device, job->host)}));
         });
}

/// Runs `work` in a child process, and saves what it returns as `record`. A mark is on disk
/// meanwhile, so a later run can tell that the machine went down. Returns false if it has twice.
bool Examiner::attempt(const fs::path& record, const std::function<Json()>& work) const {
  const fs::path mark = fs::path(record).replace_extension(".begun");
  const int attempts = load<Begun>(mark).value_or(Begun{}).attempts;
  if (attempts >= max_attempts) return false;
  save(mark, Begun{attempts + 1});

  const Supervised run = supervise(
      [&](const Post& post) {
        try {
          post(to_text(work()));
        } catch (const Error&) {
          machine_.probe();  // A dead device is the better explanation.
          throw;
        }
      },
      std::nullopt);
  if (run.failure) {
    const ErrorKind kind = run.failure->kind();
    if (kind != ErrorKind::device && kind != ErrorKind::crash) {
      remove(mark);  // First, since a full disk has no room for a second copy.
      if (attempts > 0) save(mark, Begun{attempts});
    }
    throw Error(*run.failure);
  }
  write_record(record, Json::parse(run.post), record_format);
  remove(mark);
  return true;
}

BuildRecord Examiner::build_once(const std::string& name) const {
  const fs::path record = plan_.store.build_record(name);
  const std::optional<BuildRecord> built = load<BuildRecord>(record);
  if (built && (!built->verdict.empty() || exists(plan_.store.cell(name)))) return *built;
  if (!attempt(record, [&] { return json_of(build(plan_, machine_.sandbox, name)); }))
    save(record,
         BuildRecord{.verdict = "build_failed", .message = set_aside, .is_set_aside = true});
  return load<BuildRecord>(record).value();
}

/// A course's checkout calls the student's engine `.opt`, where a project calls it `.mine`.
std::string Examiner::engine_for(const PuzzleRules& rules, const BuildRecord& built) const {
  const bool is_usual = rules.engine == rules.name + ".mine" || plan_.marking_rule == first_rule;
  return built.kind == "course" && is_usual ? rules.name + ".opt" : rules.engine;
}

JobRecord Examiner::job_record(const PuzzleRules& rules, const BuildRecord& built,
                               const Outcome& outcome) const {
  const Score& score = outcome.score;
  JobRecord job{
      .puzzle = rules.name,
      .verdict = outcome.verdict,
      .engine = engine_for(rules, built),
      .device = machine_.device,
      .host = machine_.host,
      .ladder_score = score.value,
      .ended_by = std::string(score.end == LadderEnd::unfinished ? "" : name_of(score.end)),
      .is_lower_bound = score.end == LadderEnd::cap || score.end == LadderEnd::size,
      .tested = outcome.tested,
      .accepted = outcome.accepted,
      .largest_n = score.largest_scale,
      .seconds = score.seconds,
      .message = outcome.message,
      .log = outcome.log,
      .pace = outcome.pace,
      .is_guess = outcome.is_guess() && plan_.marking_rule != first_rule};
  job.hint = hint_for(job);
  job.repeat = repeat_command(job, built, outcome);
  return job;
}

JobRecord Examiner::run_job(const std::string& name, const PuzzleRules& rules,
                            const BuildRecord& built) const {
  const fs::path cell = plan_.store.cell(name);
  const Sandbox& sandbox = machine_.sandbox;
  const std::string engine = engine_for(rules, built);
  const auto command = [&](const char* mode) {
    return built.kind == "course" ? course_command(find_puzzle(rules.name), engine)
                                  : project_command(sandbox, mode, engine);
  };
  const auto enter = [&] {
    const Entrant entrant{sandbox.invoke(cell, command("submission"), &machine_.access),
                          sandbox.limits(), cell};
    if (built.kind != "course") return hosted_engine(entrant, plan_.times_pipes());
    return course_program(entrant, sandbox.invoke(cell, {"bin/run_puzzle"}, &machine_.access),
                          engine);
  };
  const Outcome outcome = best_climb(plan_, rules, enter, Outputs::checked, is_patient_);
  machine_.probe();  // Nothing is recorded unless the device is still alive.
  if (outcome.verdict == "crashed") require_room(cell, sandbox.limits(), outcome.message);

  JobRecord job = job_record(rules, built, outcome);
  if (job.verdict == "correct" || job.verdict == "missing" || outcome.broke_a_limit) return job;
  job.diagnosis = diagnose(machine_, cell, command("once"),
                           pose(plan_, rules, outcome.rung).value(), job.verdict == "timeout");
  machine_.probe();
  job.hint = hint_for(job, plan_.store.snapshot(name));
  job.repeat = repeat_command(job, built, outcome);
  return job;
}

void Examiner::examine(const std::string& name) {
  const Lock lock(plan_.store.vault() / "locks" / slug(name));
  if (is_graded(plan_, name)) return;

  const BuildRecord built = build_once(name);
  for (const PuzzleRules& rules : plan_.config.puzzles) {
    const fs::path record = plan_.store.job_record(name, rules.part);
    if (built.verdict.empty()) {
      is_patient_ = time_baselines(
          plan_, machine_, {rules, built.kind, machine_name(machine_.device, machine_.host)},
          is_patient_);
    }
    if (exists(record)) continue;
    if (!built.verdict.empty() ||
        !attempt(record, [&] { return json_of(run_job(name, rules, built)); })) {
      const bool was_built = built.verdict.empty();
      JobRecord job = job_record(rules, built,
                                 was_built ? Outcome{"crashed", set_aside}
                                           : Outcome{built.verdict, built.message, built.log});
      job.is_set_aside = was_built || built.is_set_aside;
      save(record, job);
    }
    const JobRecord job = load<JobRecord>(record).value();
    const std::string& disturbance = job.pace.disturbance;
    if (job.seconds > 0.5 || !disturbance.empty()) is_patient_ = disturbance.empty();
    const std::string caveat = job.is_set_aside       ? fmt::format("; {}", set_aside)
                               : !disturbance.empty() ? "; the machine stayed " + disturbance
                                                      : "";
    log_line(caveat.empty() ? LogLevel::info : LogLevel::error, "{}, {}: {}{}", quote(name),
             rules.part, job.verdict, caveat);
  }
}

}  // namespace puzzler::grade
