#include <unistd.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/listings.hpp"
#include "cli/program.hpp"
#include "cli/report.hpp"
#include "host/machine.hpp"
#include "puzzler/log.hpp"
#include "run/endings.hpp"
#include "run/stage.hpp"

namespace puzzler::cli {
namespace {

Json blank_report() {
  Json report{{"format", "puzzler.run"}, {"version", 1}};
  report.update(blank_run());
  report["checked"] = nullptr;
  report["repeat"] = nullptr;
  return report;
}

/// Runs in the child process, and posts the report whenever it has learnt something.
class Run {
 public:
  Run(const RunArguments& arguments, const Post& post) : arguments_(arguments), post_(post) {}

  void go(const char* program, std::optional<double> timeout) {
    const double deadline = now_seconds() + timeout.value_or(INFINITY);
    const Verify method = parse_verify(arguments_.verify);
    settings_ = apply(arguments_.options);
    const EngineEntry& engine = find_engine(arguments_.engine);
    const Document input = generate(engine, program);
    const Solution solution = solve(engine, input);

    const double budget = std::min(verify_budget_seconds, (deadline - now_seconds()) / 2);
    const Verification verification =
        Verifier(input, method, budget, false).check(placement_, solution.output);
    note_accepted(report_, verification.method);
    report_["checked"] = verification.description;
    post();
    if (verification.rejection) {
      fail(ErrorKind::mismatch, "wrong answer for seed {}: {}{}", plain(report_["seed"]),
           *verification.rejection, advice(solution));
    }
  }

 private:
  void post() const { post_(to_text(report_)); }

  Document generate(const EngineEntry& engine, const char* program) {
    note_engine(report_, engine);
    const std::uint32_t scale = parse_scale(arguments_.scale);
    const std::uint32_t seed = choose_seed(arguments_.seed);
    report_["n"] = scale;
    report_["seed"] = seed;
    report_["repeat"] = fmt::format(
        "{} {} {} --seed={}{}{}{}", shell_word(program), shell_word(engine.name), scale, seed,
        arguments_.verify == "auto" ? "" : " --verify=" + shell_word(arguments_.verify),
        arguments_.timeout ? " --timeout=" + *arguments_.timeout : "",
        repeat_flags(arguments_.options));
    post();
    Stage stage("generating the input");
    Document input{};
    with_threads([&] { input = generate_input(find_puzzle(engine.puzzle_name()), scale, seed); });
    stage.end();
    return input;
  }

  Solution solve(const EngineEntry& engine, const Document& input) {
    Solver solver(engine, input, settings_);
    note_solver(report_, solver);
    post();
    log_line(LogLevel::info, "solving with {} on {}", plain(report_["solved_by"]),
             plain(report_["device"]));
    Solution solution = solver.solve();
    if (settings_.checks() && !solution.used_opencl)
      log_line(LogLevel::info, "this engine uses no OpenCL, so debug mode has nothing to check");
    placement_ = solver.placement();
    note_solver(report_, solver);
    report_["solve_seconds"] = solution.seconds;
    post();
    return solution;
  }

  [[nodiscard]] std::string advice(const Solution& solution) const {
    if (!solution.used_opencl) return "";
    std::string text = index_advice(layer::flight_of(getpid()));
    if (settings_.sanitize.any()) return text;
    if (settings_.debug == DebugMode::deep)
      return text + "\nOclgrind does not look for division by zero or overflow; --sanitize does.";
    return text +
           "\n--sanitize looks for stray accesses, races, unwritten values, division by zero and "
           "overflow.";
  }

  const RunArguments& arguments_;
  const Post& post_;
  Settings settings_;
  Json report_ = blank_report();
  Placement placement_{};
};

std::string summary(const Json& report) {
  std::string text;
  const auto line = [&](std::string_view label, const std::string& value) {
    text += fmt::format("{:<8} {}\n", label, value);
  };
  line("puzzle", fmt::format("{}, n = {}, seed {}", plain(report["puzzle"]), plain(report["n"]),
                             plain(report["seed"])));
  if (!report["solved_by"].is_null()) {
    line("engine", plain(report["solved_by"]));
    line("device", plain(report["device"]));
    line("set-up", format_seconds(report["setup_seconds"]));
  }
  if (!report["solve_seconds"].is_null()) line("solve", format_seconds(report["solve_seconds"]));
  if (!report["checked"].is_null()) {
    line("checked",
         fmt::format("{} (--verify {})", plain(report["checked"]), plain(report["verified_by"])));
  }
  line("verdict", plain(report["verdict"]));
  return text;
}

/// Whether an engine was judged, as opposed to the run being refused.
bool is_verdict(ErrorKind kind) {
  return kind == ErrorKind::mismatch || kind == ErrorKind::debug || kind == ErrorKind::crash ||
         kind == ErrorKind::timeout;
}

Supervised parse_and_run(Argv argv, bool json) {
  try {
    const RunArguments arguments = parse_run(argv);
    if (std::any_of(argv.begin(), argv.end(),
                    [](std::string_view word) { return word.starts_with("--json="); }))
      fail(ErrorKind::usage, "--json takes no value");
    if (json && !arguments.usage.empty()) fail(ErrorKind::usage, "NAME and N are needed");
    stop_for_usage(arguments, course_engine_listing);
    apply_log_level(arguments.level);
    const std::optional<double> timeout = parse_timeout(arguments.timeout);
    return supervise([&](const Post& post) { Run(arguments, post).go(argv[0], timeout); }, timeout);
  } catch (const Error& error) {
    return {.post = "", .failure = error};
  }
}

void run_puzzle(Argv argv) {
  // Looked for directly, since a bad command line must be reported in JSON too.
  const bool json = std::find(argv.begin(), argv.end(), std::string_view("--json")) != argv.end();
  Supervised run = parse_and_run(argv, json);
  Json report = run.post.empty() ? blank_report() : Json::parse(run.post);
  if (run.failure) note_failure(report, *run.failure);

  const bool judged = !report["n"].is_null() && (!run.failure || is_verdict(run.failure->kind()));
  if (json) {
    results().write(to_text(report) + "\n");
  } else if (judged) {
    results().write(summary(report));
  }
  if (run.failure && (judged || !report["solved_by"].is_null())) {
    run.failure = Error(run.failure->kind(), fmt::format("{}\nTo repeat: {}", run.failure->what(),
                                                         plain(report["repeat"])));
  }
  rethrow(run);
}

}  // namespace
}  // namespace puzzler::cli

int main(int argc, char** argv) {
  using namespace puzzler::cli;
  return run_program("run_puzzle", [&] { run_puzzle(Argv(argv, argc)); });
}
