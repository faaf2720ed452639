// `puzzler check`. Each sweep has a process of its own, so that a crash or a hang is a finding.
#include "base/json.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/program.hpp"
#include "host/installation.hpp"
#include "host/log.hpp"
#include "host/settings.hpp"
#include "layer/record.hpp"
#include "model/document.hpp"
#include "run/trial.hpp"

namespace puzzler {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TrialProgress, scale, seed, passed, skipped, largest_passed,
                                   first_sampled, used_opencl, obstacle)
}

namespace puzzler::cli {

namespace {

constexpr const char* small_limits =
    "max_alloc=1M,global_mem=16M,local_mem=16K,work_group=64,launch_items=65536";
/// Past this a square grid has more cells than one small launch may.
constexpr std::uint32_t max_size_under_limits = 129;
constexpr std::uint32_t max_size_in_oclgrind = 33;
constexpr double default_budget_seconds = 40;
constexpr double default_case_seconds = 60;
constexpr double share_for_extras = 0.3;
constexpr std::size_t max_listed_gaps = 8;

struct Mode {
  std::string name;
  Options options;
  /// Of the time.
  double share;
  std::uint32_t max_size = max_scale;
  /// Its checks make a kernel many times slower.
  bool is_slow = false;
};

struct Outcome {
  TrialProgress progress;
  std::optional<Error> failure{};
  std::string repeat{};

  [[nodiscard]] bool hung() const { return failure && failure->kind() == ErrorKind::timeout; }
};

double budget_of(const CheckArguments& check) {
  if (check.budget) return parse_seconds(*check.budget, "--budget");
  return check.max_size ? INFINITY : default_budget_seconds;
}

class Checker {
 public:
  explicit Checker(const PuzzlerArguments& arguments)
      : arguments_(arguments),
        timeout_(parse_timeout(arguments.timeout).value_or(default_case_seconds)),
        budget_(budget_of(arguments.check)),
        first_seed_(choose_seed(arguments.check.first_seed)),
        seeds_(parse_integer(arguments.check.seeds, "--seeds", 1, 1000)),
        sanitize_(trim(arguments.options.sanitize).empty() ? "all" : arguments.options.sanitize),
        checks_(check::parse_checks(sanitize_)) {}

  void go() {
    const Json engine = look_up_engine();
    least_ = engine["min_scale"];
    if (const auto& flag = arguments_.check.max_size)
      most_ = parse_integer(*flag, "--max-size", least_, max_scale);
    if (std::isfinite(budget_)) {
      log_line(LogLevel::info, "going as high as {} allows; --budget SECONDS changes that",
               format_seconds(budget_));
    }

    std::optional<Outcome> smallest;
    std::vector<Mode> all = modes(engine["uses_opencl"]);
    double due = now_seconds();
    for (std::size_t i = 0; i < all.size(); ++i) {
      const Mode mode = all[i];
      log_line(LogLevel::info, "checking {}: {}", plain(engine["name"]), mode.name);
      // It has its own share, and whatever the earlier modes have left.
      due = std::max(due, now_seconds()) + mode.share * budget_;
      const Outcome outcome = search(mode, due - now_seconds());
      results().write(fmt::format("{:<13} {}\n", mode.name, summary(outcome)));
      if (i == 0 && outcome.progress.used_opencl) all = modes(true);  // It calls OpenCL itself.
      if (i == 0 && !outcome.failure) finishes_up_to_ = outcome.progress.largest_passed;
      if (!outcome.failure) continue;
      if (!smallest || outcome.progress.scale < most_ ||
          outcome.failure->kind() != smallest->failure->kind())
        smallest = outcome;
      most_ = outcome.progress.scale;  // A later mode that fails here too may say more about why.
    }
    for (const layer::Remark& remark : layer::tally().remarks) {
      if (remark.sort == layer::Remark::note) results().write("\n" + remark.what.message + "\n");
    }
    if (!smallest) return report_gaps(all.size() > 2);
    results().write(fmt::format(
        "\nThe smallest failing case found is n = {} with seed {}:\n{}\nTo repeat: {}\n",
        smallest->progress.scale, smallest->progress.seed, smallest->failure->what(),
        smallest->repeat));
    fail(smallest->failure->kind(), "{} failed its check", plain(engine["name"]));
  }

 private:
  [[nodiscard]] Json look_up_engine() const {
    const Supervised run = supervise(
        [&](const Post& post) {
          Options options = arguments_.options;
          options.sanitize = "";  // It would clash with --debug=deep, which has a sweep of its own.
          apply(options);
          const EngineEntry& engine = find_engine(arguments_.check.engine);
          post(to_text({{"name", engine.name},
                        {"uses_opencl", !engine.on_host},
                        {"min_scale", find_puzzle(engine.puzzle_name()).min_scale}}));
        },
        timeout_);
    rethrow(run);
    return Json::parse(run.post);
  }

  [[nodiscard]] std::vector<Mode> modes(bool uses_opencl) const {
    Options ordinary = arguments_.options;
    ordinary.debug = ordinary.limits = ordinary.sanitize = "";
    const auto with = [&](std::string Options::*option, const std::string& value) {
      Options changed = ordinary;
      changed.*option = value;
      return changed;
    };
    std::vector<Mode> all{{"ordinary", ordinary, 0.35}};
    if (!uses_opencl) return {all[0], {"one thread", with(&Options::threads, "1"), 0.15}};

    const std::string& limits = arguments_.options.limits;
    all.push_back({"small limits", with(&Options::limits, limits.empty() ? small_limits : limits),
                   0.15, max_size_under_limits});
    const bool is_deep = parse_debug_mode(arguments_.options.debug) == DebugMode::deep;
    const double share = is_deep ? 0.25 : 0.5;
    all.push_back(checks_.any() ? Mode{"sanitize", with(&Options::sanitize, sanitize_), share,
                                       max_scale, true}
                                : Mode{"debug", with(&Options::debug, "1"), share});
    if (is_deep)
      all.push_back({"Oclgrind", with(&Options::debug, "deep"), share, max_size_in_oclgrind, true});
    return all;
  }

  [[nodiscard]] Outcome sweep(const Mode& mode, const Trials& trials) const {
    const Supervised run = supervise(
        [&](const Post& post) {
          const Settings settings = apply(mode.options);
          if (!detail::log_wants(LogLevel::verbose)) set_log_level(LogLevel::fatal);
          run_trials(find_engine(arguments_.check.engine), settings, trials,
                     [&](const TrialProgress& at) {
                       post(to_text(Json::array({nlohmann::json(at), repeat_flags(mode.options)})));
                     });
        },
        timeout_, Limit::each_post);
    if (run.interrupt != 0 || run.post.empty()) rethrow(run);
    const auto posted = nlohmann::json::parse(run.post);
    Outcome outcome{posted[0], run.failure};
    TrialProgress& at = outcome.progress;
    at.used_opencl = at.used_opencl || (run.failure && run.used_opencl);
    outcome.repeat = fmt::format("{}run_puzzle {} {} --seed={}{}{}", program_folder(),
                                 shell_word(arguments_.check.engine), at.scale, at.seed,
                                 outcome.hung() ? fmt::format(" --timeout={}", timeout_) : "",
                                 posted[1].get<std::string>());
    if (outcome.hung() && mode.is_slow && at.scale <= finishes_up_to_) {
      outcome.failure.reset();
      at.obstacle = fmt::format("n = {} took over the --timeout of {} with these checks", at.scale,
                                format_seconds(timeout_));
    }
    return outcome;
  }

  [[nodiscard]] Outcome search(const Mode& mode, double seconds) {
    const std::uint32_t most = std::min(most_, mode.max_size);
    Trials trials{awkward_sizes(least_, most), first_seed_, seeds_, seconds,
                  share_for_extras * seconds};
    // --max-size asks for every rung, but every seed of every size would take a sanitizer hours.
    if (mode.is_slow && !std::isfinite(seconds)) trials.extra_seconds = default_budget_seconds;
    Outcome found = sweep(mode, trials);
    if (!found.failure) {
      note_gaps(mode, found.progress, most);
      return found;
    }
    // No case is to blame for these.
    const ErrorKind kind = found.failure->kind();
    if (found.progress.passed == 0 &&
        (kind == ErrorKind::device || kind == ErrorKind::build || kind == ErrorKind::usage))
      throw Error(*found.failure);
    return bisect(mode, found);
  }

  /// Between the last size that passed and the first that failed.
  [[nodiscard]] Outcome bisect(const Mode& mode, Outcome found) const {
    const double due = now_seconds() + budget_ / 2;
    for (std::uint32_t good = found.progress.largest_passed;
         good > 0 && found.progress.scale - good > 1 && now_seconds() < due;) {
      const std::uint32_t middle = good + (found.progress.scale - good) / 2;
      if (const Outcome tried = sweep(mode, {{middle}, found.progress.seed, 1}); tried.failure) {
        found = tried;
      } else {
        good = middle;
      }
    }
    return found;
  }

  void note_gaps(const Mode& mode, const TrialProgress& at, std::uint32_t most) {
    std::string why = at.obstacle;
    if (why.empty() && at.largest_passed < most) why = "there was no time (--budget)";
    if (why.empty() && most < max_scale)
      why = most < most_ ? "this mode goes no higher" : "--max-size goes no higher";
    if (!why.empty())
      gaps_.push_back(fmt::format("{}: n above {}, since {}", mode.name, at.largest_passed, why));
    if (at.skipped > 0) {
      gaps_.push_back(fmt::format("{}: {} of the smaller cases, to leave time for the large ones",
                                  mode.name, at.skipped));
    }
    if (at.first_sampled > 0) {
      gaps_.push_back(fmt::format("{}: more than a sample of some answers, from n = {}", mode.name,
                                  at.first_sampled));
    }
  }

  void report_gaps(bool uses_opencl) {
    std::vector<std::string> left_out;
    for (const auto& [name, is_on] : {std::pair{"bounds", checks_.bounds},
                                      {"races", checks_.races},
                                      {"uninit", checks_.uninit},
                                      {"arith", checks_.arith}}) {
      if (!is_on) left_out.emplace_back(name);
    }
    if (!uses_opencl) {
      gaps_.emplace_back("stray accesses and races in host code, except by their effects");
    } else if (!left_out.empty()) {
      gaps_.push_back(fmt::format("inside kernels: {}, since --sanitize={} leaves that out",
                                  join(left_out, ", "), sanitize_));
    }
    // The sweeps share the layer's record with this process.
    std::size_t count = 0;
    for (const layer::Remark& remark : layer::tally().remarks) {
      if (remark.sort == layer::Remark::unchecked && ++count <= max_listed_gaps)
        gaps_.push_back(remark.what.message);
    }
    if (count > max_listed_gaps)
      gaps_.push_back(
          fmt::format("and {} more, which --log-level 3 shows", count - max_listed_gaps));
    results().write(fmt::format("\nNot checked:\n  {}\n", join(gaps_, "\n  ")));
  }

  static std::string summary(const Outcome& outcome) {
    const TrialProgress& at = outcome.progress;
    return outcome.failure
               ? fmt::format("FAILED at n = {} with seed {}", at.scale, at.seed)
               : fmt::format("passed {} cases, up to n = {}", at.passed, at.largest_passed);
  }

  const PuzzlerArguments& arguments_;
  double timeout_;
  double budget_;
  std::uint32_t first_seed_;
  std::uint32_t seeds_;
  std::string sanitize_;
  check::Checks checks_;
  std::uint32_t least_ = 1;
  std::uint32_t most_ = max_scale;
  /// In an ordinary run.
  std::uint32_t finishes_up_to_ = 0;
  std::vector<std::string> gaps_;
};

}  // namespace

void check_command(const PuzzlerArguments& arguments) { Checker(arguments).go(); }

}  // namespace puzzler::cli
