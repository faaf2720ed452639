// `puzzler bench`
#include <algorithm>
#include <map>

#include "base/errors.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "cli/commands/bench_output.hpp"
#include "cli/commands/commands.hpp"
#include "cli/comparison.hpp"
#include "cli/program.hpp"
#include "cli/report.hpp"
#include "host/installation.hpp"
#include "measure/measure.hpp"
#include "measure/plot.hpp"
#include "puzzler/log.hpp"

namespace puzzler::cli {
namespace {

constexpr int max_runs = 100000;

/// The report has a row for every case from the start, so that one cut short still says which cases
/// it lacks. Rows that share an input are together.
Json blank_report(const BenchArguments& bench, const Options& options) {
  Json report = report_header("puzzler.bench", options);
  report["warmup"] = parse_integer(bench.warmup, "--warmup", 0, max_runs);
  report["repeats"] = parse_integer(bench.repeats, "--repeats", 1, max_runs);
  std::map<std::string_view, std::vector<const EngineEntry*>> by_puzzle;
  for (const std::string& name : bench.engines) {
    const EngineEntry& engine = find_engine(name);
    by_puzzle[engine.puzzle_name()].push_back(&engine);
  }
  const std::uint32_t seed = choose_seed(bench.seed);
  for (const auto& [puzzle, engines] : by_puzzle) {
    for (const std::string& size : bench.sizes) {
      for (const EngineEntry* engine : engines) {
        Json row = blank_run();
        note_engine(row, *engine);
        row.update({{"n", parse_scale(size)}, {"seed", seed}, {"verdict", "unfinished"}});
        for (const char* field : {"min_seconds", "max_seconds", "all_seconds", "speedup",
                                  "peak_host_bytes", "peak_device_bytes"}) {
          row[field] = nullptr;
        }
        report["results"].push_back(row);
      }
    }
  }
  return report;
}

bool is_unfinished(const Json& row) { return row["verdict"] == "unfinished"; }
bool share_input(const Json& a, const Json& b) {
  return a["puzzle"] == b["puzzle"] && a["n"] == b["n"];
}

void fail_row(const Json& report, Json& row, const Error& error) {
  note_failure(row, error);
  log_line(LogLevel::fatal, "{}\nTo repeat: {}run_puzzle {} {} --seed={} {}", error.what(),
           program_folder(), shell_word(plain(row["engine"])), plain(row["n"]), plain(row["seed"]),
           plain(report["flags"]));
}

Json breakdown_json(const Profile& profile) {
  Json parts = Json::array();
  for (const layer::Activity& activity : profile.devices.activities) {
    parts.push_back({{"kind", activity.kind},
                     {"name", activity.name},
                     {"count", activity.count},
                     {"bytes", activity.bytes},
                     {"seconds", activity.seconds}});
  }
  return {{"seconds", profile.seconds},
          {"host_seconds", std::max(0.0, profile.seconds - profile.devices.busy_seconds)},
          {"parts", parts}};
}

void run_case(const Json& report, Json& row, const Document& input, const Settings& settings,
              Verifier& verifier) {
  Solver solver(find_engine(plain(row["engine"])), input, settings, Startup::ignored);
  note_solver(row, solver);
  const Measurement measured = measure(solver, verifier, report["warmup"], report["repeats"]);
  if (settings.profile) row["breakdown"] = breakdown_json(profile(solver, verifier));
  note_solver(row, solver);
  note_accepted(row, measured.verified_by);
  row["solve_seconds"] = median(measured.seconds);
  row["min_seconds"] = *std::min_element(measured.seconds.begin(), measured.seconds.end());
  row["max_seconds"] = *std::max_element(measured.seconds.begin(), measured.seconds.end());
  row["all_seconds"] = measured.seconds;
  if (measured.peak_host_bytes) row["peak_host_bytes"] = *measured.peak_host_bytes;
  row["peak_device_bytes"] = measured.peak_device_bytes;
}

/// Runs in a child process, and posts the report after each row.
void finish_rows(Json report, const BenchArguments& bench, const Settings& settings,
                 const Post& post) {
  const Verify method = parse_bench_verify(bench.verify);
  post(to_text(report));
  Json& rows = report["results"];
  for (auto row = std::find_if(rows.begin(), rows.end(), is_unfinished); row != rows.end();) {
    const Json& baseline = *std::find_if(
        rows.begin(), rows.end(), [&](const Json& first) { return share_input(first, *row); });
    const Document input =
        generate_input(find_puzzle(plain(baseline["puzzle"])), baseline["n"], baseline["seed"]);
    Verifier verifier(input, method, verify_budget_seconds, true);
    for (; row != rows.end() && share_input(baseline, *row); ++row) {
      log_line(LogLevel::info, "[{}/{}] measuring {} at n = {}", row - rows.begin() + 1,
               rows.size(), plain((*row)["engine"]), input.scale);
      try {
        run_case(report, *row, input, settings, verifier);
        if (!baseline["solve_seconds"].is_null())
          (*row)["speedup"] =
              baseline["solve_seconds"].get<double>() / (*row)["solve_seconds"].get<double>();
      } catch (...) {
        fail_row(report, *row, current_error());
      }
      post(to_text(report));
    }
  }
}

/// After a crash, a new process takes the rows that are left.
Supervised sweep(const PuzzlerArguments& arguments, double deadline, Json& report) {
  for (;;) {
    Supervised run = supervise(
        [&](const Post& post) {
          const Settings settings = apply(arguments.options);
          finish_rows(report.is_null() ? blank_report(arguments.bench, arguments.options) : report,
                      arguments.bench, settings, post);
        },
        deadline - now_seconds());
    if (run.post.empty()) return run;
    report = Json::parse(run.post);
    if (!run.failure || run.failure->kind() != ErrorKind::crash) return run;
    const auto row =
        std::find_if(report["results"].begin(), report["results"].end(), is_unfinished);
    if (row == report["results"].end()) return run;
    fail_row(report, *row, *run.failure);
  }
}

/// Profiling can double the cost of a launch, so it is off for the times and has a sweep of its
/// own.
Supervised add_breakdowns(PuzzlerArguments arguments, double deadline, Json& report) {
  Json profiled = report;
  profiled["warmup"] = 0;
  profiled["repeats"] = 1;
  for (Json& row : profiled["results"]) {
    if (row["error"].is_null()) row["verdict"] = "unfinished";
  }
  arguments.options.profile = true;
  Supervised run = sweep(arguments, deadline, profiled);
  for (std::size_t i = 0; i < report["results"].size(); ++i) {
    const Json& again = profiled["results"][i];
    Json& row = report["results"][i];
    if (again.contains("breakdown")) row["breakdown"] = again["breakdown"];
    if (row["error"].is_null() && !again["error"].is_null()) row = again;
  }
  return run;
}

/// Unless told otherwise, a comparison runs on the inputs that the old times are for.
void follow(const Json& old, BenchArguments& bench) {
  if (!bench.seed) bench.seed = plain(old[0]["seed"]);
  if (!bench.sizes.empty()) return;
  for (const Json& row : old) {
    if (std::count(bench.sizes.begin(), bench.sizes.end(), plain(row["n"])) == 0)
      bench.sizes.push_back(plain(row["n"]));
  }
}

}  // namespace

void bench_command(PuzzlerArguments arguments) {
  BenchArguments& bench = arguments.bench;
  if (bench.score) return score_command(arguments);
  const Json old = bench.compare ? read_benchmark(*bench.compare) : Json();
  if (bench.compare) follow(old, bench);
  if (bench.sizes.empty())
    fail(ErrorKind::usage, "--sizes is required, unless you give --score or --compare");
  const BenchPrinter print = bench_printer(bench.format);
  if (bench.plot) {
    require_gnuplot();
    require_destination(*bench.plot, "--plot", ".svg");
  }

  const double deadline = now_seconds() + parse_timeout(arguments.timeout).value_or(INFINITY);
  Json report;
  Supervised run = sweep(arguments, deadline, report);
  if (report.is_null()) return rethrow(run);
  if (bench.breakdown && !run.failure) run = add_breakdowns(arguments, deadline, report);
  if (bench.compare) compare_with(old, report);
  results().write(print(report));
  if (const std::string svg = bench.plot ? as_plot(report) : ""; !svg.empty())
    replace_file(*bench.plot, svg);
  rethrow(run);
  const Json& rows = report["results"];
  const auto failures = std::count_if(rows.begin(), rows.end(),
                                      [](const Json& row) { return !row["error"].is_null(); });
  if (failures > 0) fail(ErrorKind::engine, "{} of {} cases failed", failures, rows.size());
}

}  // namespace puzzler::cli
