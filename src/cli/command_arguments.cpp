// The command line of `puzzler`, and of each of its commands.
#include "base/text.hpp"
#include "cli/flags.hpp"
#include "puzzler/error.hpp"

namespace puzzler::cli {
namespace {

void add_bench(CLI::App& app, PuzzlerArguments& arguments) {
  BenchArguments& bench = arguments.bench;
  app.add_option("ENGINE", bench.engines, "Speed-ups are relative to each puzzle's first engine")
      ->type_name("")
      ->delimiter(',')
      ->required();
  CLI::Option* const sizes = app.add_option("-n,--sizes", bench.sizes, "The sizes to run")
                                 ->type_name("N,N,...")
                                 ->delimiter(',')
                                 ->allow_extra_args(false);
  CLI::Option* const warmup =
      add(app, "--warmup", bench.warmup, "K", "Untimed solves before each measurement")
          ->capture_default_str();
  CLI::Option* const repeats =
      add(app, "--repeats", bench.repeats, "K", "Timed solves")->capture_default_str();
  CLI::Option* const score =
      app.add_flag("--score", bench.score,
                   "Count the growing inputs that each engine solves in a budget of time")
          ->excludes(sizes, warmup, repeats);
  add(app, "--budget", bench.budget, "SECONDS", "The solving time for a score")
      ->capture_default_str()
      ->needs(score);
  add(app, "--cap", bench.cap, "SECONDS",
      "The most a score may take, checks included (five budgets)")
      ->needs(score);
  add(app, "--plot", bench.plot, "FILE.svg", "Draw time against size, on log axes")
      ->excludes(score);
  add(app, "--compare", bench.compare, "OLD.json",
      "Show what has changed since a run saved with --json")
      ->excludes(score);
  app.add_flag("--breakdown", bench.breakdown, "Show the time in each kernel and transfer")
      ->excludes(score);
  add(app, "--format", bench.format, "FORMAT", "table, json or csv");
  app.add_flag_callback(
      "--json", [&bench] { bench.format = "json"; }, "The same as --format json");
  app.add_flag_callback(
      "--csv", [&bench] { bench.format = "csv"; }, "The same as --format csv");
  add_seed(app, bench.seed);
  add_verify(app, bench.verify);
  add_timeout(app, arguments.timeout);
  add_level(app, "--log-level", arguments.level);
  add_engine_options(app, arguments.options);
}

void add_new(CLI::App& app, NewArguments& project) {
  add(app, "PUZZLE", project.puzzle, "", "The puzzle to solve")->required();
  add(app, "DIR", project.folder, "", "Where to write it; no file there is overwritten")
      ->required();
}

void add_check(CLI::App& app, PuzzlerArguments& arguments) {
  CheckArguments& check = arguments.check;
  add(app, "ENGINE", check.engine, "", "The engine to try")->required();
  add(app, "--max-size", check.max_size, "N", "Go up to this size, however long that takes");
  add(app, "--budget", check.budget, "SECONDS", "Go as high as this much time allows (40)");
  add(app, "--seeds", check.seeds, "K", "How many seeds to try at each size")
      ->capture_default_str();
  add(app, "--seed", check.first_seed, "S", "The first of them")->capture_default_str();
  add(app, "--timeout", arguments.timeout, "SECONDS", "The most that one case may take (60)");
  add_level(app, "--log-level", arguments.level);
  add_engine_options(app, arguments.options);
}

void add_tune(CLI::App& app, PuzzlerArguments& arguments) {
  TuneArguments& tune = arguments.tune;
  add(app, "ENGINE", tune.engine, "", "The engine to tune")->required();
  add(app, "-n,--size", tune.size, "N", "The size of input to time it on")->required();
  app.add_option("--vary", tune.varied,
                 "A macro and its values to try; may be repeated. Else those the engine declares")
      ->type_name("NAME=V1,V2,...")
      ->allow_extra_args(false);
  add(app, "--budget", tune.budget, "SECONDS", "How long to search for")->capture_default_str();
  add(app, "--timeout", arguments.timeout, "SECONDS",
      "The most that one solve may take (a sixth of the budget, and at least 5)");
  app.add_flag("--json", tune.json, "Print every variant's time or failure, as JSON");
  app.add_flag("--fresh", tune.fresh, "Start again, without the times of an earlier search");
  app.add_flag("--no-save", tune.no_save, "Do not save the winner in the project");
  add(app, "--seed", tune.seed, "S", "For the input and the search")->capture_default_str();
  add(app, "--verify", tune.verify, "HOW", "auto, reference, engine or sample");
  add_level(app, "--log-level", arguments.level);
  add_engine_options(app, arguments.options);
}

void add_debug(CLI::App& app, PuzzlerArguments& arguments) {
  DebugArguments& debug = arguments.debug;
  app.add_option("PROGRAM", debug.words, "Any OpenCL program and its arguments, after --")
      ->type_name("")
      ->required();
  add_limits(app, arguments.options);
  add_timeout(app, arguments.timeout);
  add_sanitize(app, arguments.options);
  add_save(app, arguments.options);
  add_cache(app, arguments.options);
  app.add_flag("--log", debug.log, "Print each enqueue, before and after it finishes");
  add_trace(app, arguments.options);
  add(app, "--report", debug.report, "FILE", "Write the findings as JSON");
  app.add_option("--ignore", debug.ignored, "Do not report findings of these kinds")
      ->type_name("KIND,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.positionals_at_end();
}

void add_profile(CLI::App& app, PuzzlerArguments& arguments) {
  ProfileArguments& profile = arguments.profile;
  app.add_option("WHAT", profile.words,
                 "ENGINE N; or any OpenCL program and its arguments, after --")
      ->type_name("")
      ->required();
  add(app, "--plot", profile.plot, "FILE.svg", "Draw each kernel under the device's ceilings");
  add(app, "--report", profile.report, "FILE", "Write the profile as JSON");
  add_seed(app, profile.seed);
  add_timeout(app, arguments.timeout);
  add_level(app, "--log-level", profile.level);
  add_unchecked_engine_options(app, arguments.options);
}

void add_grade(CLI::App& app, PuzzlerArguments& arguments) {
  GradeArguments& grade = arguments.grade;
  add(app, "CLASS", grade.roster, "",
      "A folder of submissions, a Canvas or Moodle download, a CSV roster, or one project")
      ->required();
  add(app, "--out", grade.out, "DIR",
      "Where results go; the same command resumes. A project needs none");
  app.add_option("--puzzles", grade.puzzles,
                 "The puzzles to grade; else those in the config, else all")
      ->type_name("A,B,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  add(app, "--budget", grade.budget, "SECONDS",
      "The solving time for each submission and puzzle (60)");
  add(app, "--config", grade.config, "FILE", "JSON with weights, mark bands, engines and limits");
  CLI::Option* const gradebook =
      add(app, "--gradebook", grade.gradebook, "EXPORT.csv",
          "Fill in this export from Canvas or Moodle, as DIR/gradebook.csv");
  add(app, "--column", grade.column, "NAME", "The gradebook's column for the marks")
      ->needs(gradebook);
  add(app, "--deadline", grade.deadline, "TIME",
      "Grade the last commit up to then, such as 2026-03-02T17:00+01:00; or 'none'");
  for (const auto& [flag, names, help] :
       {std::tuple("--regrade", &grade.regrade,
                   "Grade this student's present work, keeping the earlier result"),
        {"--remove", &grade.remove, "Drop a student who has left the class from the results"}})
    app.add_option(flag, *names, help)->type_name("NAME")->allow_extra_args(false);
  app.add_flag("--slurm", grade.slurm, "Send the submissions out as an sbatch array, one GPU each");
  app.add_flag("--no-sandbox", grade.no_sandbox, "Run submissions unconfined, as you");
  add_device_choice(app, arguments.options);
  add_threads(app, arguments.options);
  add_level(app, "--log-level", arguments.level);
}

/// Not shown in the help: only `grade --slurm` runs it.
void add_grade_task(CLI::App& app, GradeArguments& grade) {
  app.group("");
  add(app, "DIR", grade.out, "", "The output folder")->required();
  add(app, "POSITION", grade.position, "", "Of the submission")->required();
}

void add_show(CLI::App& app, ShowArguments& show) {
  app.add_option("FILES", show.files,
                 "An input, an output, or both; two outputs are compared. - is standard input")
      ->type_name("")
      ->required();
  app.add_flag("--json", show.json, "Print every value of one file, as JSON");
  add(app, "--png", show.png, "FILE.png",
      "Draw the grid or image, or the difference of two outputs");
}

}  // namespace

PuzzlerArguments parse_puzzler(Argv argv) {
  PuzzlerArguments arguments;
  CLI::App app("Tools for parallel-programming coursework.", "puzzler");
  app.add_subcommand("list", "List the puzzles and their engines");
  add_device_options(*app.add_subcommand("devices", "List the OpenCL devices and their limits"),
                     arguments.options);
  CLI::App& doctor =
      *app.add_subcommand("doctor", "Test and measure each device, and explain what is wrong");
  add_cache(doctor, arguments.options);
  add_timeout(doctor, arguments.timeout);
  add_new(*app.add_subcommand("new", "Start a project with an engine of your own"),
          arguments.project);
  add_check(*app.add_subcommand("check", "Look for the smallest case that an engine gets wrong"),
            arguments);
  add_debug(*app.add_subcommand("debug", "Run any OpenCL program, and name its mistakes"),
            arguments);
  add_bench(*app.add_subcommand("bench", "Time engines over a range of sizes"), arguments);
  add_profile(*app.add_subcommand("profile", "Say why an engine or any OpenCL program is slow"),
              arguments);
  add_tune(*app.add_subcommand("tune", "Find the fastest values for an engine's parameters"),
           arguments);
  add_show(*app.add_subcommand("show", "Print or draw an input or output file"), arguments.show);
  add_grade(*app.add_subcommand("grade", "Build, run, check and score a class's submissions"),
            arguments);
  app.require_subcommand(0, 1);

  std::vector<std::string> commands;
  for (CLI::App* command : app.get_subcommands({})) {
    if (command->get_name() != "debug") add_plugins(*command, arguments.options);
    commands.push_back(command->get_name());
  }
  add_grade_task(*app.add_subcommand("grade-task"), arguments.grade);
  if (argv.size() > 1 && argv[1][0] != '-' && argv[1] != std::string_view("grade-task") &&
      std::find(commands.begin(), commands.end(), argv[1]) == commands.end()) {
    fail(ErrorKind::usage, "unknown command {}; {}", quote(argv[1]), suggest(argv[1], commands));
  }
  // What follows -- is another program's. CLI11 would find commands and lists in it.
  const auto dashes = std::find(argv.begin(), argv.end(), std::string_view("--"));
  const std::vector<std::string> theirs(std::min(dashes + 1, argv.end()), argv.end());
  const std::string_view command = argv.size() > 1 ? argv[1] : "";
  const bool runs_one = (command == "debug" || command == "profile") && !theirs.empty();
  std::string placeholder = "PROGRAM";
  std::vector<char*> ours(argv.begin(), runs_one ? dashes : argv.end());
  if (runs_one) ours.push_back(placeholder.data());
  parse(app, ours);
  if (runs_one) {
    auto& words = command == "debug" ? arguments.debug.words : arguments.profile.words;
    words.back() = "--";  // It is the program's own, if the program came before it.
    if (words.size() == 1) words.clear();
    words.insert(words.end(), theirs.begin(), theirs.end());
    arguments.profile.is_program = true;
  }
  if (app.get_subcommands().empty()) {
    arguments.usage = app.help();
  } else {
    arguments.command = app.get_subcommands().front()->get_name();
  }
  return arguments;
}

}  // namespace puzzler::cli
