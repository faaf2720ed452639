#include "grade/examiner.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "grade/intake/build.hpp"
#include "grade/machine/watched.hpp"
#include "grade/timing/hints.hpp"
#include "host/installation.hpp"
#include "puzzler/log.hpp"
#include "run/supervisor.hpp"

namespace puzzler::grade {
namespace {

constexpr int max_attempts = 2;
constexpr const char* set_aside =
    "it was set aside, since the machine or the grader went down both times that it ran";

std::string repeat_command(const PuzzleRules& rules, const Json& built, const Outcome& outcome) {
  if (outcome.scale == 0) return build_command;
  const PuzzleEntry& puzzle = find_puzzle(rules.name);
  const std::string plugin =
      puzzle.plugin.empty()
          ? ""
          : " --plugin " + shell_word(fs::path(puzzle.plugin).filename().string());
  if (built["kind"] == "project") {
    return fmt::format("make && run_puzzle {} {} --seed={}{} --plugin engines.so",
                       shell_word(rules.engine), outcome.scale, outcome.seed, plugin);
  }
  return fmt::format(
      "{0} && create_puzzle_input {1} {2} --seed={3}{5} > in && bin/execute_puzzle {4} < in > got"
      " && execute_puzzle 0{5} < in > expected && compare_puzzle_output --strict{5} in expected "
      "got",
      build_command, shell_word(puzzle.name), outcome.scale, outcome.seed,
      join(course_arguments(puzzle), " "), plugin);
}

}  // namespace

bool is_graded(const Plan& plan, const std::string& name) {
  return std::all_of(
      plan.config.puzzles.begin(), plan.config.puzzles.end(),
      [&](const PuzzleRules& rules) { return exists(plan.store.job_record(name, rules.name)); });
}

/// Runs `work` in a child process, and saves what it returns as `record`. A mark is on disk
/// meanwhile, so a later run can tell that the machine went down. Nothing if it has twice.
std::optional<Json> Examiner::attempt(const fs::path& record,
                                      const std::function<Json()>& work) const {
  const fs::path mark = fs::path(record).replace_extension(".begun");
  const int attempts = exists(mark) ? load_record(mark).at("attempts").get<int>() : 0;
  if (attempts >= max_attempts) return std::nullopt;
  save_record(mark, {{"attempts", attempts + 1}});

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
      if (attempts > 0) save_record(mark, {{"attempts", attempts}});
    }
    throw Error(*run.failure);
  }
  const Json result = Json::parse(run.post);
  save_record(record, result);
  remove(mark);
  return std::optional<Json>(std::in_place, result);
}

Json Examiner::job_record(const PuzzleRules& rules, const Json& built,
                          const Outcome& outcome) const {
  const Score& score = outcome.score;
  const bool ran = score.end != LadderEnd::unfinished;
  return {{"puzzle", rules.name},
          {"verdict", outcome.verdict},
          {"set_aside", outcome.is_set_aside},
          {"engine", built["kind"] == "course" ? rules.name + ".opt" : rules.engine},
          {"device", machine_.device},
          {"host", machine_.host},
          {"ladder_score", score.value},
          {"ended_by", ran ? Json(name_of(score.end)) : Json()},
          {"lower_bound", score.end == LadderEnd::cap || score.end == LadderEnd::size},
          {"tested", outcome.tested},
          {"accepted", outcome.accepted},
          {"largest_n", score.largest_scale},
          {"seconds", score.seconds},
          {"message", outcome.message},
          {"hint", hint_for(outcome.verdict, outcome.message + "\n" + outcome.log)},
          {"repeat", repeat_command(rules, built, outcome)},
          {"log", outcome.log},
          {"times", outcome.times}};
}

Json Examiner::run_job(const std::string& name, const PuzzleRules& rules, const Json& built) const {
  const PuzzleEntry& puzzle = find_puzzle(rules.name);
  const fs::path cell = plan_.store.cell(name);
  const Sandbox& sandbox = machine_.sandbox;
  Words command{sandbox.runner(), "submission", rules.engine};
  for (const std::string& plugin : sandbox.definitions()) command.push_back(plugin);
  command.emplace_back("engines.so");
  std::unique_ptr<Contestant> contestant =
      built["kind"] == "course"
          ? course_program(machine_, cell, puzzle)
          : hosted_engine(sandbox.invoke(cell, command, &machine_.access), sandbox.limits(), cell);
  const Outcome outcome = climb(plan_, puzzle, *contestant, 1, std::ceil(sandbox.limits().inputs));
  contestant.reset();
  machine_.probe();  // Nothing is recorded unless the device is still alive.
  if (outcome.verdict == "crashed") require_room(cell, sandbox.limits(), outcome.message);
  return job_record(rules, built, outcome);
}

void Examiner::examine(const std::string& name) {
  const Store& store = plan_.store;
  const Lock lock(store.vault() / "locks" / slug(name));
  if (is_graded(plan_, name)) return;

  Json built = load_record(store.build_record(name));
  if (built.is_null() || (built["verdict"].is_null() && !exists(store.cell(name)))) {
    built = attempt(store.build_record(name),
                    [&] { return json_of(build(plan_, machine_.sandbox, name)); })
                .value_or(Json{{"kind", nullptr},
                               {"verdict", "build_failed"},
                               {"message", set_aside},
                               {"log", ""},
                               {"set_aside", true}});
  }
  for (const PuzzleRules& rules : plan_.config.puzzles) {
    const fs::path record = store.job_record(name, rules.name);
    if (exists(record)) continue;
    if (!built["verdict"].is_null()) {
      save_record(record, job_record(rules, built,
                                     {built["verdict"], built["message"], built["log"],
                                      built.value("set_aside", false)}));
    } else if (!attempt(record, [&] { return run_job(name, rules, built); })) {
      save_record(record, job_record(rules, built, {"crashed", set_aside, "", true}));
    }
    const Json job = load_record(record);
    log_line(job["set_aside"] ? LogLevel::error : LogLevel::info, "{}, {}: {}{}", quote(name),
             rules.name, plain(job["verdict"]),
             job["set_aside"] ? fmt::format("; {}", set_aside) : "");
  }
}

void Examiner::extend_baseline(const EngineEntry& engine, std::uint32_t last) const {
  const fs::path path =
      plan_.store.baseline(machine_name(machine_.device, machine_.host), engine.name);
  const Lock lock(plan_.store.vault() / "locks" / ("baseline " + path.filename().string()));
  Json record = load_record(path);
  if (record.is_null()) record = {{"times", Json::array()}, {"is_complete", false}};
  const std::uint32_t first = record["times"].size() + 1;
  if (record["is_complete"] || first > last) return;

  log_line(LogLevel::info, "timing {}, for the plots", engine.name);
  Words command{"env",
                "PUZZLER_DEVICE=" + plan_.device_choice,
                "PUZZLER_THREADS=" + plan_.threads,
                runner_program(),
                "baseline",
                engine.name,
                prefix_folder() / "lib/libpuzzler_engines.so"};
  command.insert(command.end(), plan_.plugins.begin(), plan_.plugins.end());
  const Supervised run = supervise(
      [&](const Post& /*post*/) {
        const Limits generous;
        const PuzzleEntry& puzzle = find_puzzle(engine.puzzle_name());
        const std::unique_ptr<Contestant> ours = hosted_engine({command}, generous, {});
        // `.opt` opens the GPU only when an input is large enough, and that is not to be timed.
        if (const auto largest = engine.forecast ? pose(plan_, puzzle, last) : std::nullopt)
          ours->ask(*largest, generous.startup_seconds + plan_.config.budget_seconds);
        const Outcome outcome = climb(plan_, puzzle, *ours, first, last);
        if (outcome.verdict != "correct")
          log_line(LogLevel::error, "{} is cut short in the plots: {}", engine.name,
                   outcome.message);
        for (const Json& time : outcome.times) record["times"].push_back(time);
        record["is_complete"] = outcome.score.end != LadderEnd::cap || outcome.verdict != "correct";
        save_record(path, record);
      },
      std::nullopt);
  if (run.failure) throw Error(*run.failure);
}

void Examiner::time_baselines(const Words& names) const {
  for (const PuzzleRules& rules : plan_.config.puzzles) {
    std::uint32_t last = 0;
    for (const std::string& name : names) {
      const Json times = load_record(plan_.store.job_record(name, rules.name))["times"];
      if (!times.empty()) last = std::max<std::uint32_t>(last, times.back()[0]);
    }
    for (const char* variant : {"ref", "opt"}) {
      if (const EngineEntry* engine = engine_variant(find_puzzle(rules.name), variant))
        extend_baseline(*engine, last);
    }
  }
}

}  // namespace puzzler::grade
