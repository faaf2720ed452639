// `puzzler bench --score`. Each ladder has a process of its own, so each pays for its own set-up,
// and a crash ends only that one.
#include "measure/score.hpp"

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "cli/commands/bench_output.hpp"
#include "cli/commands/commands.hpp"
#include "cli/program.hpp"
#include "cli/report.hpp"
#include "puzzler/log.hpp"

namespace puzzler::cli {
namespace {

ScoreRules parse_rules(const BenchArguments& arguments) {
  const double budget = parse_seconds(arguments.budget, "--budget");
  return {budget, arguments.cap ? parse_seconds(*arguments.cap, "--cap") : 5 * budget,
          choose_seed(arguments.seed), parse_bench_verify(arguments.verify)};
}

void note_score(Json& row, const Score& score) {
  Json methods = Json::object();
  std::uint64_t checked = 0;
  std::uint64_t unchecked = 0;
  for (const auto& [method, count] : score.checked) {
    (method == Verify::none ? unchecked : checked) += count;
    if (method != Verify::none) methods[name_of(method)] = count;
  }
  row.update({{"score", score.value},
              {"lower_bound", score.end != LadderEnd::budget},
              {"ended_by", name_of(score.end)},
              {"solved", score.solved},
              {"largest_n", score.largest_scale},
              {"seconds", score.seconds},
              {"checked", checked},
              {"unchecked", unchecked},
              {"checked_by", methods}});
}

/// Runs in a child process, as it loads the plugins. Every name is checked before any ladder
/// starts.
Json blank_report(const PuzzlerArguments& arguments, const ScoreRules& rules) {
  Json rows = Json::array();
  for (const std::string& name : arguments.bench.engines) {
    const EngineEntry& engine = find_engine(name);
    Json row{{"puzzle", engine.puzzle_name()}, {"engine", engine.name}};
    note_score(row, {});
    row.update({{"device", nullptr}, {"driver", nullptr}, {"error", nullptr}});
    rows.push_back(row);
  }
  Json report = report_header("puzzler.score", arguments.options);
  report.update({{"seed", rules.seed},
                 {"budget_seconds", rules.budget_seconds},
                 {"cap_seconds", rules.cap_seconds},
                 {"results", rows}});
  return report;
}

void run_ladder(const Settings& settings, const ScoreRules& rules, Json row, const Post& post) {
  const EngineEntry& engine = find_engine(row["engine"].get<std::string>());
  log_line(LogLevel::info, "scoring {}, for up to about {}", engine.name,
           format_seconds(rules.cap_seconds));
  double posted = 0;
  const Score score =
      climb_ladder(engine, settings, rules, [&](const Score& so_far, const Placement& placement) {
        note_score(row, so_far);
        note_device(row, placement);
        if (now_seconds() < posted + 0.2) return;
        post(to_text(row));
        posted = now_seconds();
      });
  note_score(row, score);
  post(to_text(row));
  log_line(LogLevel::info, "{} solved {} inputs in {}, and ended by {}", engine.name, score.solved,
           format_seconds(score.seconds), name_of(score.end));
}

}  // namespace

void score_command(const PuzzlerArguments& arguments) {
  const BenchPrinter print = score_printer(arguments.bench.format);
  const ScoreRules rules = parse_rules(arguments.bench);
  const auto in_child = [&](const std::function<void(const Settings&, const Post&)>& work) {
    return supervise([&](const Post& post) { work(apply(arguments.options), post); },
                     parse_timeout(arguments.timeout));
  };
  const Supervised start = in_child([&](const Settings& /*settings*/, const Post& post) {
    post(to_text(blank_report(arguments, rules)));
  });
  rethrow(start);

  Json report = Json::parse(start.post);
  Supervised failed;
  for (Json& row : report["results"]) {
    const Supervised run = in_child([&](const Settings& settings, const Post& post) {
      run_ladder(settings, rules, row, post);
    });
    if (!run.post.empty()) row = Json::parse(run.post);
    if (!run.failure) continue;
    if (failed.failure) log_line(LogLevel::fatal, "{}", failed.failure->what());
    failed = run;
    row["error"] = describe(*run.failure);
    if (run.interrupt != 0) break;
    // An engine that was only too slow keeps what it had earned.
    if (run.failure->kind() != ErrorKind::timeout)
      row.update({{"score", nullptr}, {"ended_by", verdict_of(*run.failure)}});
  }
  results().write(print(report));
  rethrow(failed);
}

}  // namespace puzzler::cli
