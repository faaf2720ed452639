// `puzzler bench`
#include <algorithm>
#include <map>

#include "bench/measure.hpp"
#include "cli/bench_output.hpp"
#include "cli/commands.hpp"
#include "cli/program.hpp"
#include "core/errors.hpp"
#include "core/machine.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "puzzler/log.hpp"

namespace puzzler::cli {
namespace {

constexpr int max_runs = 100000;

/// Runs in the child process. The report has a row for every case from the start, so that one cut
/// short still says which cases it lacks.
class Sweep {
 public:
  Sweep(const PuzzlerArguments& arguments, const Post& post)
      : post_(post),
        flags_(repeat_flags(arguments.options)),
        seed_(choose_seed(arguments.bench.seed)),
        method_(parse_bench_verify(arguments.bench.verify)),
        warmups_(static_cast<int>(parse_integer(arguments.bench.warmup, "--warmup", 0, max_runs))),
        repeats_(
            static_cast<int>(parse_integer(arguments.bench.repeats, "--repeats", 1, max_runs))) {
    report_ = {
        {"format", "puzzler.bench"}, {"version", 1},
        {"puzzler", version},        {"host", {{"cpu", cpu_name()}, {"threads", thread_count()}}},
        {"flags", trim(flags_)},     {"warmup", warmups_},
        {"repeats", repeats_},       {"results", Json::array()}};
    std::map<std::string_view, std::vector<const EngineEntry*>> by_puzzle;
    for (const std::string& name : arguments.bench.engines) {
      const EngineEntry& engine = find_engine(name);
      by_puzzle[engine.puzzle_name()].push_back(&engine);
    }
    for (const auto& [puzzle, engines] : by_puzzle) {
      for (const std::string& size : arguments.bench.sizes) {
        groups_.push_back({&find_puzzle(puzzle), parse_scale(size), engines, rows().size()});
        for (const EngineEntry* engine : engines) add_row(*engine, groups_.back().scale);
      }
    }
  }

  void go() {
    post_(to_text(report_));
    for (const Group& group : groups_) run_group(group);
    if (failures_ > 0) fail(ErrorKind::engine, "{} of {} cases failed", failures_, rows().size());
  }

 private:
  /// The engines that share one input.
  struct Group {
    const PuzzleEntry* puzzle;
    std::uint32_t scale;
    std::vector<const EngineEntry*> engines;
    std::size_t first_row;
  };

  Json& rows() { return report_["results"]; }

  void add_row(const EngineEntry& engine, std::uint32_t scale) {
    Json row = blank_run();
    note_engine(row, engine);
    row.update({{"n", scale}, {"seed", seed_}, {"verdict", "unfinished"}});
    for (const char* field : {"min_seconds", "max_seconds", "all_seconds", "speedup",
                              "peak_host_bytes", "peak_device_bytes"}) {
      row[field] = nullptr;
    }
    rows().push_back(row);
  }

  void run_group(const Group& group) {
    const Document input = generate_input(*group.puzzle, group.scale, seed_);
    Verifier verifier(input, method_, verify_budget_seconds, true);
    for (std::size_t i = 0; i < group.engines.size(); ++i) {
      const EngineEntry& engine = *group.engines[i];
      Json& row = rows()[group.first_row + i];
      log_line(LogLevel::info, "measuring {} at n = {}", engine.name, group.scale);
      try {
        run_case(engine, input, verifier, row);
        const Json& baseline = rows()[group.first_row]["solve_seconds"];
        if (!baseline.is_null())
          row["speedup"] = baseline.get<double>() / row["solve_seconds"].get<double>();
      } catch (...) {
        const Error error = current_error();
        note_failure(row, error);
        ++failures_;
        log_line(LogLevel::fatal, "{}\nTo repeat: run_puzzle {} {} --seed={}{}", error.what(),
                 shell_word(engine.name), group.scale, seed_, flags_);
      }
      post_(to_text(report_));
    }
  }

  void run_case(const EngineEntry& engine, const Document& input, Verifier& verifier,
                Json& row) const {
    Solver solver(engine, input, Startup::ignored);
    note_solver(row, solver);
    const Measurement measured = measure(solver, verifier, warmups_, repeats_);
    note_solver(row, solver);
    note_accepted(row, measured.verified_by);
    row["solve_seconds"] = median(measured.seconds);
    row["min_seconds"] = *std::min_element(measured.seconds.begin(), measured.seconds.end());
    row["max_seconds"] = *std::max_element(measured.seconds.begin(), measured.seconds.end());
    row["all_seconds"] = measured.seconds;
    if (measured.peak_host_bytes) row["peak_host_bytes"] = *measured.peak_host_bytes;
    row["peak_device_bytes"] = measured.peak_device_bytes;
  }

  const Post& post_;
  std::string flags_;
  std::uint32_t seed_;
  Verify method_;
  int warmups_;
  int repeats_;
  Json report_;
  std::vector<Group> groups_;
  int failures_ = 0;
};

}  // namespace

void bench_command(const PuzzlerArguments& arguments) {
  if (arguments.bench.score) return score_command(arguments);
  if (arguments.bench.sizes.empty())
    fail(ErrorKind::usage, "--sizes is required, unless you give --score");
  const BenchPrinter print = bench_printer(arguments.bench.format);
  const Supervised run = supervise(
      [&](const Post& post) {
        apply(arguments.options);
        Sweep(arguments, post).go();
      },
      parse_timeout(arguments.timeout));
  if (!run.post.empty()) results().write(print(Json::parse(run.post)));
  rethrow(run);
}

}  // namespace puzzler::cli
