// `puzzler grade`, and the task that it sends to Slurm.
#include <algorithm>
#include <csignal>

#include "base/errors.hpp"
#include "base/temporary.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/program.hpp"
#include "grade/examiner.hpp"
#include "grade/intake/layout.hpp"
#include "grade/machine/slurm.hpp"
#include "grade/marks/results.hpp"
#include "grade/marks/working.hpp"
#include "grade/people/moment.hpp"
#include "grade/term/enrolment.hpp"
#include "grade/term/handouts.hpp"
#include "host/machine.hpp"
#include "host/settings.hpp"
#include "measure/plot.hpp"
#include "model/registry.hpp"
#include "puzzler/log.hpp"

namespace puzzler::cli {
namespace {

using namespace grade;

/// Those whose engine PUZZLE.mine is named in a source at the top of the project.
Words puzzles_of(const fs::path& project) {
  std::string sources;
  for (const fs::directory_entry& entry : entries_of(project)) {
    if (entry.path().extension() == ".cpp" && entry.is_regular_file())
      sources += File::open(entry.path()).read_rest(64 << 20);
  }
  Words puzzles;
  for (const PuzzleEntry* puzzle : all_puzzles()) {
    if (sources.find('"' + puzzle->name + ".mine\"") != std::string::npos)
      puzzles.push_back(puzzle->name);
  }
  return puzzles;
}

Json read_config(const GradeArguments& asked, bool is_project) {
  Json config = asked.config ? read_json(*asked.config) : Json::object();
  if (asked.config) anchor_paths(config, fs::absolute(*asked.config).parent_path());
  if (asked.budget) config["budget_seconds"] = parse_seconds(*asked.budget, "--budget");
  if (!is_project) return config;
  // A student wants the work graded as it stands, and does not have the instructor's files.
  for (const char* key : {"deadline", "extensions", "starter", "marks"}) config.erase(key);
  if (!asked.deadline) config.erase("late");
  const Json::json_pointer overlay("/build/overlay");
  if (config.contains(overlay) && !fs::exists(plain(config[overlay]))) {
    log_line(LogLevel::error, "the config's overlay is not here, so this build goes without it");
    config["build"].erase("overlay");
  }
  return config;
}

Plan make_plan(const PuzzlerArguments& arguments, const Settings& settings, const Class& read,
               const fs::path& out) {
  const GradeArguments& asked = arguments.grade;
  const Json config = read_config(asked, read.is_project);
  const bool is_open = read.is_project && asked.puzzles.empty() && !config.contains("puzzles") &&
                       !config.contains("parts");
  Plan plan{.store = Store(out),
            .config_json = config,
            .config = parse_config(config, asked.config.value_or(""),
                                   is_open ? puzzles_of(asked.roster) : asked.puzzles),
            .names = {},
            .plugins = {},
            .hidden = {weakly_canonical(fs::absolute(asked.roster))},
            .device_choice = settings.device,
            .threads = arguments.options.threads,
            .confined = !asked.no_sandbox,
            .deadline_flag = asked.deadline.value_or(""),
            .settings = settings};
  if (asked.deadline && *asked.deadline != "none") parse_moment(*asked.deadline, "--deadline");
  if (read.is_project) {
    for (const ManualPart& manual : std::exchange(plan.config.manual, {}))
      plan.note(quote(manual.part) +
                " is for the instructor to mark, so this total leaves it out.");
  }
  const TermRules& term = plan.config.term;
  if (!term.starter.empty() && !fs::is_directory(term.starter))
    fail(ErrorKind::usage, "starter must be a folder, and {} is not", quote(term.starter));
  for (const std::string& path : {asked.gradebook, term.extensions, plan.config.marks_file}) {
    if (!path.empty()) plan.hidden.push_back(fs::absolute(path));
  }
  for (const std::string& plugin : arguments.options.plugins)
    plan.plugins.push_back(fs::absolute(plugin));
  for (const Submission& submission : read.submissions) {
    if (!submission.source.starts_with('/') || !submission.pieces.empty()) continue;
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
  if (std::all_of(plan.names.begin(), plan.names.end(), is_done)) return;
  Examiner examiner(plan);
  plan.device = examiner.machine().device;
  plan.save();
  log_line(LogLevel::info, "grading on {}", machine_name(plan.device, examiner.machine().host));
  for (std::size_t i = 0; i < plan.names.size(); ++i) {
    if (is_done(plan.names[i])) continue;
    log_line(LogLevel::info, "[{}/{}] {}", i + 1, plan.names.size(), quote(plan.names[i]));
    examiner.examine(plan.names[i]);
  }
}

std::string count_verdicts(const Plan& plan, const Standings& standings) {
  std::vector<Words> rows{
      {"puzzle", "correct", "wrong", "crashed", "timeout", "build_failed", "missing"}};
  for (std::size_t puzzle = 0; puzzle < plan.config.puzzles.size(); ++puzzle) {
    Words row{plan.config.puzzles[puzzle].part};
    for (std::size_t column = 1; column < rows[0].size(); ++column) {
      row.push_back(std::to_string(std::count_if(
          standings.submissions.begin(), standings.submissions.end(),
          [&](const Standing& one) { return one.jobs[puzzle].verdict == rows[0][column]; })));
    }
    rows.push_back(row);
  }
  return align(rows);
}

std::string tell_student(const Plan& plan, const Standings& standings) {
  const Standing& standing =
      *std::find_if(standings.submissions.begin(), standings.submissions.end(),
                    [&](const Standing& one) { return one.name == plan.names.front(); });
  return explain(plan, standings, standing);
}

/// What a run hands back, besides its records.
struct Outputs {
  bool is_project;
  bool has_files;
  std::optional<Gradebook> gradebook;

  void write(Plan& plan) const {
    const Standings standings = work_out_standings(plan);
    if (standings.ungraded_jobs == plan.names.size() * plan.config.puzzles.size()) return;
    results().write(is_project ? tell_student(plan, standings) : count_verdicts(plan, standings));
    if (!has_files) return;
    const fs::path& folder = plan.store.folder();
    plan.notes.insert(plan.notes.end(), standings.notes.begin(), standings.notes.end());
    if (gradebook) {
      write_gradebook(plan, standings, *gradebook);
    } else if (exists(folder / "gradebook.csv")) {
      plan.note("gradebook.csv is from an earlier run; give --gradebook to fill it in again.");
    }
    if (!is_project) write_similarity(plan);
    write_marks_table(plan, standings);
    write_tables(plan, standings);
    write_feedback(plan, standings);
    write_report(plan, standings);
    const std::string notes = plan.notes.empty() ? "" : join(plan.notes, "\n") + "\n";
    replace_file(folder / "notes.txt", notes);
    results().write(fmt::format(
        "\n{}{}report.html, {}marks.csv, results.csv, results.json and feedback/ are in {}\n",
        notes, notes.empty() ? "" : "\n", gradebook ? "gradebook.csv, " : "",
        shell_word(folder.string())));
  }
};

void protect_earlier_marks(const GradeArguments& asked, const Plan& plan, const Class& read) {
  // A project is graded without the deadline or the instructor's marks.
  if (read.is_project && !plan.names.empty() && plan.names != Words{read.submissions[0].name}) {
    fail(ErrorKind::usage,
         "{} is one project, but {} holds others' marks; give the whole class, with --regrade NAME "
         "for new work, or another --out",
         quote(asked.roster), quote(asked.out));
  }
  if (!asked.regrade.empty() && !asked.puzzles.empty() && !plan.parts_left_out().empty()) {
    fail(ErrorKind::usage, "--regrade does every part again, but --puzzles leaves out {}",
         join(plan.parts_left_out(), ", "));
  }
}

void mark(const GradeArguments& asked, Plan plan, Class read, const Outputs& outputs) {
  plan.store.create();
  const Lock lock(plan.store.vault() / "run.lock",
                  fmt::format("another `puzzler grade` is using {}", quote(asked.out)));
  plan.continue_saved();
  protect_earlier_marks(asked, plan, read);
  await_earlier_array(plan.store);
  remove_tree(plan.store.vault() / "probes");  // Those of runs that were killed.
  enrol(plan, std::move(read), {asked.regrade, asked.remove});
  read_supplied_marks(plan);  // So that a mistake in them is found before the grading.
  // Otherwise it is saved once the machine has passed its test, so that a flag can be put right.
  if (asked.slurm || exists(plan.store.plan())) plan.save();

  try {
    asked.slurm ? grade_on_slurm(plan) : grade_here(plan);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::usage || !outputs.has_files) throw;
    log_line(LogLevel::fatal, "{}", error.what());
    outputs.write(plan);
    log_line(LogLevel::fatal,
             "Grading has stopped{}. Nobody is marked down, and the same command resumes it.",
             error.kind() == ErrorKind::device ? ", and the fault is the machine's" : "");
    throw Error(error.kind(), "");
  }
  outputs.write(plan);
}

}  // namespace

void grade_command(const PuzzlerArguments& arguments) try {
  const GradeArguments& asked = arguments.grade;
  const Settings settings = apply(arguments.options);
  Class read = read_class(asked.roster, asked.out);
  Outputs outputs{read.is_project, !asked.out.empty(), std::nullopt};
  if (!outputs.has_files && (!read.is_project || asked.slurm || !asked.gradebook.empty()))
    fail(ErrorKind::usage,
         "--out is required: it needs a folder, unless one project is graded here");
  if (!asked.gradebook.empty()) outputs.gradebook.emplace(asked.gradebook, asked.column);
  std::optional<TemporaryFolder> temporary;
  Plan plan = make_plan(arguments, settings, read,
                        outputs.has_files ? asked.out : temporary.emplace().path.string());
  if (outputs.has_files && !can_plot())
    plan.note("The pages have no plots, which need gnuplot: sudo apt install gnuplot-nox");
  without_threads([&] { mark(asked, std::move(plan), std::move(read), outputs); });
} catch (const Error& error) {
  if (error.kind() == ErrorKind::interrupted) std::raise(SIGINT);
  throw;
}

void grade_task_command(const PuzzlerArguments& arguments) {
  Plan plan = Plan::load(Store(arguments.grade.out));
  plan.settings = apply({.device = plan.device_choice, .threads = plan.threads});
  const std::string& name = plan.names[parse_integer(
      arguments.grade.position, "POSITION", 0, static_cast<std::int64_t>(plan.names.size()) - 1)];
  try {
    without_threads([&] { Examiner(plan).examine(name); });
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::device)
      note_dead_node(plan.store, variable("SLURMD_NODENAME"), error.what());
    throw;
  }
}

}  // namespace puzzler::cli
