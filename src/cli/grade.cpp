// `puzzler grade`, and the task that it sends to Slurm.
#include <algorithm>
#include <csignal>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/program.hpp"
#include "grade/examiner.hpp"
#include "grade/intake/intake.hpp"
#include "grade/machine/slurm.hpp"
#include "grade/marks/results.hpp"
#include "host/machine.hpp"
#include "host/settings.hpp"
#include "measure/plot.hpp"
#include "puzzler/log.hpp"

namespace puzzler::cli {
namespace {

using namespace grade;

Plan make_plan(const PuzzlerArguments& arguments, const std::vector<Submission>& submissions) {
  const GradeArguments& asked = arguments.grade;
  Json config = asked.config ? read_json(*asked.config) : Json::object();
  if (asked.budget) config["budget_seconds"] = parse_seconds(*asked.budget, "--budget");
  Plan plan{.store = Store(asked.out),
            .config_json = config,
            .config = parse_config(config, asked.config.value_or(""), asked.puzzles),
            .names = {},
            .plugins = {},
            .hidden = {canonical(fs::path(asked.roster))},
            .device_choice = settings().device,
            .threads = arguments.options.threads,
            .confined = !asked.no_sandbox};
  for (const std::string& plugin : arguments.options.plugins)
    plan.plugins.push_back(fs::absolute(plugin));
  for (const Submission& submission : submissions) {
    plan.names.push_back(plain(Json::parse(to_text(submission.name))));  // As it will be read back.
    if (!submission.source.starts_with('/')) continue;
    std::error_code unreachable;
    const fs::path source = fs::weakly_canonical(submission.source, unreachable);
    if (unreachable) continue;  // It will be reported as missing.
    plan.hidden.push_back(submission.source);
    if ((plan.store.folder() / "").string().starts_with((source / "").string()))
      fail(ErrorKind::usage, "--out cannot be inside the submission {}", quote(submission.name));
  }
  return plan;
}

void grade_here(Plan& plan) {
  const auto is_done = [&](const std::string& name) { return is_graded(plan, name); };
  const fs::path unfinished = plan.store.vault() / "baselines-due";
  if (std::all_of(plan.names.begin(), plan.names.end(), is_done) && !exists(unfinished)) return;
  replace_file(unfinished, "");
  Examiner examiner(plan);
  plan.device = examiner.machine().device;
  plan.save();
  log_line(LogLevel::info, "grading on {}", machine_name(plan.device, examiner.machine().host));
  for (std::size_t i = 0; i < plan.names.size(); ++i) {
    if (is_done(plan.names[i])) continue;
    log_line(LogLevel::info, "[{}/{}] {}", i + 1, plan.names.size(), quote(plan.names[i]));
    examiner.examine(plan.names[i]);
  }
  examiner.time_baselines(plan.names);
  remove(unfinished);
}

std::string summary(const Plan& plan, const Standings& standings) {
  std::vector<Words> rows{
      {"puzzle", "correct", "wrong", "crashed", "timeout", "build_failed", "missing"}};
  for (std::size_t puzzle = 0; puzzle < plan.config.puzzles.size(); ++puzzle) {
    Words row{plan.config.puzzles[puzzle].name};
    for (std::size_t column = 1; column < rows[0].size(); ++column) {
      row.push_back(std::to_string(std::count_if(
          standings.submissions.begin(), standings.submissions.end(),
          [&](const Standing& one) { return one.jobs[puzzle].verdict == rows[0][column]; })));
    }
    rows.push_back(row);
  }
  return fmt::format("{}\nreport.html, results.csv, results.json and feedback/ are in {}\n",
                     align(rows), shell_word(plan.store.folder().string()));
}

void report(const Plan& plan) {
  const Standings standings = work_out_standings(plan);
  if (standings.ungraded_jobs == plan.names.size() * plan.config.puzzles.size()) return;
  write_tables(plan, standings);
  write_pages(plan, standings);
  results().write(summary(plan, standings));
}

}  // namespace

void grade_command(const PuzzlerArguments& arguments) {
  const GradeArguments& asked = arguments.grade;
  if (asked.out.empty()) fail(ErrorKind::usage, "--out needs a folder");
  apply(arguments.options);
  std::vector<Submission> submissions = read_class(asked.roster, asked.out);
  Plan plan = make_plan(arguments, submissions);
  require_gnuplot();
  plan.store.create();
  const Lock lock(plan.store.vault() / "run.lock",
                  fmt::format("another `puzzler grade` is using {}", quote(asked.out)));
  plan.continue_saved();
  await_earlier_array(plan.store);

  // Otherwise it is saved once the machine has passed its test, so that a flag can be put right.
  if (asked.slurm) plan.save();
  for (std::size_t i = 0; i < submissions.size(); ++i) {
    submissions[i].name = plan.names[i];
    fetch(plan, submissions[i]);
  }

  try {
    asked.slurm ? grade_on_slurm(plan) : grade_here(plan);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::usage) throw;
    log_line(LogLevel::fatal, "{}", error.what());
    report(plan);
    log_line(LogLevel::fatal,
             "Grading has stopped{}. Nobody is marked down, and the same command resumes it.",
             error.kind() == ErrorKind::device ? ", and the fault is the machine's" : "");
    if (error.kind() == ErrorKind::interrupted) std::raise(SIGINT);
    throw Error(error.kind(), "");
  }
  report(plan);
}

void grade_task_command(const PuzzlerArguments& arguments) {
  const Plan plan = Plan::load(Store(arguments.grade.out));
  apply({.device = plan.device_choice, .threads = plan.threads});
  const std::string& name = plan.names[parse_integer(
      arguments.grade.position, "POSITION", 0, static_cast<std::int64_t>(plan.names.size()) - 1)];
  try {
    Examiner examiner(plan);
    examiner.examine(name);
    examiner.time_baselines({name});
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::device)
      note_dead_node(plan.store, variable("SLURMD_NODENAME"), error.what());
    throw;
  }
}

}  // namespace puzzler::cli
