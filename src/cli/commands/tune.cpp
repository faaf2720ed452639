// `puzzler tune`
#include <unistd.h>

#include <filesystem>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/program.hpp"
#include "cli/report.hpp"
#include "host/log.hpp"
#include "host/settings.hpp"
#include "measure/tune/tuner.hpp"
#include "run/winners.hpp"

namespace puzzler::cli {
namespace {

using tune::Attempt;

constexpr std::size_t rows_shown = 10;
/// With no more variants than this, each has a line of progress.
constexpr std::uint64_t few_variants = 50;

/// A compiler's first complaint says more than the line that introduces its log.
std::string gist_of(const Error& error) {
  const std::vector<std::string_view> lines = split(error.what(), '\n');
  const auto complaint = std::find_if(lines.begin() + 1, lines.end(), [](std::string_view line) {
    return line.find("error") != line.npos;
  });
  if (error.kind() == ErrorKind::build && complaint != lines.end())
    return "it does not build: " + shorten(*complaint, 200);
  return shorten(lines[0].substr(0, lines[0].find_last_not_of(':') + 1), 200);
}

tune::Request request_for(const PuzzlerArguments& arguments) {
  const TuneArguments& asked = arguments.tune;
  return {.engine = asked.engine,
          .scale = parse_scale(asked.size),
          .seed = choose_seed(asked.seed),
          .varied = asked.varied,
          .method = parse_bench_verify(asked.verify),
          .budget_seconds = parse_seconds(asked.budget, "--budget"),
          .timeout_seconds = parse_timeout(arguments.timeout),
          .prepare = [&arguments] {
            Settings settings = apply(arguments.options);
            set_progress_sink({});
            // Each variant would repeat the engine's own messages.
            if (detail::log_wants(LogLevel::info) && !detail::log_wants(LogLevel::verbose))
              set_log_level(LogLevel::error);
            return settings;
          }};
}

class TuneCommand {
 public:
  explicit TuneCommand(const PuzzlerArguments& arguments)
      : arguments_(arguments),
        request_(request_for(arguments)),
        target_(look_up()),
        journal_(target_) {}

  void run() {
    if (arguments_.tune.fresh) journal_.clear();
    resumed_ = journal_.times().size();
    log_line(
        LogLevel::info, "tuning {} at n = {} on {}: {} variants{}", target_.engine, request_.scale,
        target_.device, target_.space.size(),
        resumed_ == 0 ? "" : fmt::format(", resuming after {} (--fresh starts again)", resumed_));
    tuning_ = run_tuner(request_, target_, journal_,
                        [this](const Attempt& attempt) { show_progress(attempt); });
    const std::string unsaved = tuning_.winner ? reason_not_to_save() : "";
    is_saved_ = tuning_.winner && unsaved.empty();
    if (is_saved_) save();
    if (arguments_.tune.json) {
      results().write(puzzler::to_text(report(), 2) + "\n");
    } else if (!journal_.times().empty()) {
      results().write(table() + (tuning_.winner ? conclusion(unsaved) : ""));
    }
    if (tuning_.flaw) {
      log_line(LogLevel::error, "the winner{} fails {}\n`puzzler check` finds the smallest case.",
               tuning_.is_flaw_new ? "" : ", like the untuned engine,", tuning_.flaw->what());
    }
    if (tuning_.stopped.interrupt != 0 && !target_.journal_file.empty())
      log_line(LogLevel::info, "the same command goes on from here");
    rethrow(tuning_.stopped);
    if (!tuning_.winner) give_up();
  }

 private:
  tune::Target look_up() {
    const Supervised run = supervise(
        [&](const Post& post) {
          const Settings settings = apply(arguments_.options);
          const tune::Target target =
              find_target(request_, settings, repeat_flags(arguments_.options));
          post(puzzler::to_text({report_header("puzzler.tuning", arguments_.options),
                                 settings.checks(), to_text(target)}));
        },
        std::nullopt);
    rethrow(run);
    const Json found = Json::parse(run.post);
    header_ = found[0];
    is_debugging_ = found[1];
    tune::Target target = tune::target_from(found[2]);
    if (!target.winners_file.empty() && !arguments_.tune.no_save &&
        access(std::filesystem::absolute(target.winners_file).parent_path().c_str(), W_OK) != 0) {
      fail(ErrorKind::io, "the winner could not be saved in {}: give --no-save, or tune a copy",
           quote(target.winners_file));
    }
    return target;
  }

  [[nodiscard]] Values varied(const Values& values) const {
    return target_.space.values_of(*target_.space.find(values));
  }

  void show_progress(const Attempt& attempt) {
    if (!shows_progress_ || !target_.space.find(attempt.values)) return;
    const Attempt* const best = journal_.best();
    const bool is_best = best != nullptr && best->values == attempt.values;
    if (!is_best && target_.space.size() > few_variants && now_seconds() < last_shown_ + 2 &&
        !detail::log_wants(LogLevel::verbose))
      return;
    last_shown_ = now_seconds();
    const std::string outcome =
        attempt.failure ? gist_of(*attempt.failure)
                        : fmt::format("{}{}", format_seconds(attempt.seconds),
                                      is_best ? ", the best so far"
                                              : ", against " + format_seconds(best->seconds));
    detail::log_text(LogLevel::info, fmt::format("[{}/{}, {:.0f} of {} s] {}: {}",
                                                 journal_.times().size(), target_.space.size(),
                                                 now_seconds() - began_, request_.budget_seconds,
                                                 describe_values(varied(attempt.values)), outcome));
  }

  /// Its time in the finals, if it was in them.
  [[nodiscard]] std::optional<double> seconds_of(const Values& values) const {
    if (tuning_.finals.contains(values)) return tuning_.finals.at(values);
    const Attempt* const attempt = journal_.find(values);
    return attempt == nullptr || attempt->failure ? std::nullopt : std::optional(attempt->seconds);
  }

  [[nodiscard]] std::string reason_not_to_save() const {
    constexpr double noise = 1.25;
    if (arguments_.tune.no_save) return "of --no-save";
    if (target_.winners_file.empty())
      return "a built-in engine has no project without --kernel-dir";
    if (is_debugging_) return "times taken with checks on are not those of an ordinary run";
    if (tuning_.is_flaw_new) return "it fails at a smaller size";
    if (seconds_of(target_.start).value_or(INFINITY) * noise < *seconds_of(*tuning_.winner))
      return "the engine is faster as it is";
    return "";
  }

  void save() const {
    Values values = varied(*tuning_.winner);
    values.insert(target_.kept.begin(), target_.kept.end());
    save_winner(target_.winners_file, {target_.engine, target_.model, values, request_.scale,
                                       *seconds_of(*tuning_.winner)});
  }

  /// Nothing is kept, since the cause may be outside the engine.
  [[noreturn]] void give_up() {
    const Attempt first = *journal_.ranked(1).at(0);
    const std::size_t tried = journal_.times().size();
    journal_.clear();
    fail(first.failure->kind(), "none of the {} variants tried gave a right answer. With {}: {}{}",
         tried, describe_values(varied(first.values)), first.failure->what(),
         first.failure->kind() == ErrorKind::timeout
             ? "\nTry a smaller --size or a longer --timeout."
             : "");
  }

  [[nodiscard]] Json report() const {
    const auto or_null = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
    Json report = header_;
    report.update({{"engine", target_.engine},
                   {"device", target_.device},
                   {"driver", target_.driver.empty() ? Json() : Json(target_.driver)},
                   {"n", request_.scale},
                   {"seed", request_.seed},
                   {"budget_seconds", request_.budget_seconds},
                   {"space", Json::object()},
                   {"variants", target_.space.size()},
                   {"exhaustive", journal_.times().size() == target_.space.size()},
                   {"resumed", resumed_},
                   {"verified_by", tuning_.winner ? Json(name_of(tuning_.verified_by)) : Json()},
                   {"best", tuning_.winner ? values_json(varied(*tuning_.winner)) : Json()},
                   {"best_seconds", tuning_.winner ? or_null(seconds_of(*tuning_.winner)) : Json()},
                   {"untuned_seconds", or_null(seconds_of(target_.start))},
                   {"flaw", tuning_.flaw ? describe(*tuning_.flaw) : Json()},
                   {"saved", is_saved_ ? Json(target_.winners_file) : Json()},
                   {"tried", Json::array()}});
    for (const auto& [name, values] : target_.space.axes) {
      for (const std::string& value : values) report["space"][name].push_back(value_json(value));
    }
    for (const Attempt* attempt : journal_.ranked(unlimited)) {
      const std::optional<Error>& failure = attempt->failure;
      const bool is_finalist = tuning_.finals.contains(attempt->values);
      report["tried"].push_back(
          {{"values", values_json(varied(attempt->values))},
           {"verdict", failure ? verdict_of(*failure) : "correct"},
           {"seconds", failure ? Json() : Json(attempt->seconds)},
           {"dropped", attempt->was_dropped},
           {"final_seconds", is_finalist ? or_null(seconds_of(attempt->values)) : Json()},
           {"error", failure ? describe(*failure) : Json()}});
    }
    return report;
  }

  [[nodiscard]] std::string table() const {
    std::vector<std::vector<std::string>> rows{{"variant", "time", "timed again"}};
    std::string failures;
    std::size_t failed = 0;
    for (const Attempt* attempt : journal_.ranked(unlimited)) {
      const std::string name = describe_values(varied(attempt->values));
      if (attempt->failure) {
        if (++failed <= rows_shown)
          failures += fmt::format("  {}: {}\n", name, gist_of(*attempt->failure));
      } else if (rows.size() <= rows_shown) {
        const bool is_finalist = tuning_.finals.contains(attempt->values);
        rows.push_back({name, format_seconds(attempt->seconds),
                        is_finalist ? format_seconds(*seconds_of(attempt->values)) : "-"});
      }
    }
    const std::size_t tried = journal_.times().size();
    return fmt::format("{}Tried {} of {} variants{}{}\n{}{}",
                       rows.size() > 1 ? align(rows) + "\n" : "", tried, target_.space.size(),
                       tried < target_.space.size() ? " (the same command tries more)" : "",
                       failed == 0 ? "." : fmt::format(", and {} failed:", failed), failures,
                       failed > rows_shown ? "  --json lists the rest.\n" : "");
  }

  [[nodiscard]] std::string conclusion(const std::string& unsaved) const {
    const Values best = varied(*tuning_.winner);
    const double seconds = *seconds_of(*tuning_.winner);
    std::string text =
        fmt::format("Best: {}, in {}", describe_values(best), format_seconds(seconds));
    if (const std::optional<double> before = seconds_of(target_.start))
      text +=
          fmt::format(", against {} before ({:.2f}x)", format_seconds(*before), *before / seconds);
    if (tuning_.verified_by == Verify::sample && !target_.is_sample_complete)
      text += ".\nOnly a sample of each answer was checked; --verify engine checks all of it";
    if (is_saved_)
      return text + fmt::format(".\nSaved for {} in {}.\n", target_.model, target_.winners_file);
    text += fmt::format(".\nNot saved, because {}. To use it:", unsaved);
    for (const auto& [name, value] : best) text += " --define " + shell_word(name + "=" + value);
    return text + "\n";
  }

  const PuzzlerArguments& arguments_;
  const bool shows_progress_ = detail::log_wants(LogLevel::info);
  const double began_ = now_seconds();
  Json header_;
  bool is_debugging_ = false;
  const tune::Request request_;
  const tune::Target target_;
  tune::Journal journal_;
  tune::Tuning tuning_;
  std::size_t resumed_ = 0;
  bool is_saved_ = false;
  double last_shown_ = began_;
};

}  // namespace

void tune_command(const PuzzlerArguments& arguments) { TuneCommand(arguments).run(); }

}  // namespace puzzler::cli
