// `puzzler check`. Each sweep has a process of its own, so that a crash or a hang is a finding.
#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/program.hpp"
#include "host/installation.hpp"
#include "host/log.hpp"
#include "host/settings.hpp"
#include "model/document.hpp"
#include "run/trial.hpp"

namespace puzzler::cli {

namespace {

constexpr const char* small_limits =
    "max_alloc=1M,global_mem=16M,local_mem=16K,work_group=64,launch_items=65536";
constexpr std::uint32_t default_max_size = (1 << 17) + 1;
/// Past this a square grid has more cells than one small launch may.
constexpr std::uint32_t max_size_under_limits = 129;
constexpr std::uint32_t max_size_in_oclgrind = 33;
constexpr double patience_seconds = 0.2;
constexpr double default_case_seconds = 60;

struct Mode {
  std::string name;
  Options options;
  std::uint32_t max_size;
};

struct Outcome {
  TrialProgress progress;
  std::optional<Error> failure{};
  std::string repeat{};
};

class Checker {
 public:
  explicit Checker(const PuzzlerArguments& arguments)
      : arguments_(arguments),
        timeout_(parse_timeout(arguments.timeout).value_or(default_case_seconds)),
        trials_{
            {},
            choose_seed(arguments.check.first_seed),
            static_cast<std::uint32_t>(parse_integer(arguments.check.seeds, "--seeds", 1, 1000)),
            arguments.check.max_size ? INFINITY : patience_seconds} {}

  void go() {
    const Json engine = look_up_engine();
    const std::uint32_t least = engine["min_scale"];
    std::uint32_t most = default_max_size;
    if (const auto& flag = arguments_.check.max_size)
      most = parse_integer(*flag, "--max-size", least, max_scale);

    std::optional<Outcome> smallest;
    std::vector<Mode> all = modes(engine["uses_opencl"]);
    for (std::size_t i = 0; i < all.size(); ++i) {
      const Mode mode = all[i];
      log_line(LogLevel::info, "checking {}: {}", plain(engine["name"]), mode.name);
      const Outcome outcome = search(mode, awkward_sizes(least, std::min(most, mode.max_size)));
      results().write(fmt::format("{:<13} {}\n", mode.name, summary(outcome)));
      if (i == 0 && outcome.progress.used_opencl) all = modes(true);  // It calls OpenCL itself.
      if (!outcome.failure) continue;
      smallest = outcome;
      most = outcome.progress.scale;  // A later mode that fails here too may say more about why.
    }
    if (!smallest) return;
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
          apply(arguments_.options);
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
    ordinary.debug = ordinary.limits = "";
    Options limited = ordinary;
    limited.limits = arguments_.options.limits.empty() ? small_limits : arguments_.options.limits;
    Options debugged = ordinary;
    debugged.debug = "1";
    Options alone = ordinary;
    alone.threads = "1";

    std::vector<Mode> all{{"ordinary", ordinary, max_scale}};
    if (!uses_opencl) return {all[0], {"one thread", alone, max_scale}};
    all.insert(all.end(),
               {{"small limits", limited, max_size_under_limits}, {"debug", debugged, max_scale}});
    if (parse_debug_mode(arguments_.options.debug) == DebugMode::deep) {
      debugged.debug = "deep";
      all.push_back({"Oclgrind", debugged, max_size_in_oclgrind});
    }
    return all;
  }

  [[nodiscard]] Outcome sweep(const Mode& mode, const std::vector<std::uint32_t>& sizes) const {
    Trials trials = trials_;
    trials.sizes = sizes;
    const Supervised run = supervise(
        [&](const Post& post) {
          apply(mode.options);
          if (!detail::log_wants(LogLevel::verbose)) set_log_level(LogLevel::fatal);
          run_trials(find_engine(arguments_.check.engine), trials, [&](const TrialProgress& at) {
            post(to_text({at.scale, at.seed, at.passed, at.largest_passed,
                          repeat_flags(mode.options), at.used_opencl}));
          });
        },
        timeout_, Limit::each_post);
    if (run.interrupt != 0 || run.post.empty()) rethrow(run);
    const Json at = Json::parse(run.post);
    Outcome outcome{{at[0], at[1], at[2], at[3], at[5] == true || (run.failure && run.used_opencl)},
                    run.failure};
    const bool hung = run.failure && run.failure->kind() == ErrorKind::timeout;
    outcome.repeat = fmt::format("{}run_puzzle {} {} --seed={}{}{}", program_folder(),
                                 shell_word(arguments_.check.engine), plain(at[0]), plain(at[1]),
                                 hung ? fmt::format(" --timeout={}", timeout_) : "", plain(at[4]));
    return outcome;
  }

  /// Sweeps, and then bisects between the last size that passed and the first that failed.
  [[nodiscard]] Outcome search(const Mode& mode, const std::vector<std::uint32_t>& sizes) const {
    Outcome found = sweep(mode, sizes);
    if (!found.failure) return found;
    // No case is to blame for these.
    const ErrorKind kind = found.failure->kind();
    if (found.progress.passed == 0 &&
        (kind == ErrorKind::device || kind == ErrorKind::build || kind == ErrorKind::usage))
      throw Error(*found.failure);
    for (std::uint32_t good = found.progress.largest_passed;
         good > 0 && found.progress.scale - good > 1;) {
      const std::uint32_t middle = good + (found.progress.scale - good) / 2;
      if (const Outcome tried = sweep(mode, {middle}); tried.failure) {
        found = tried;
      } else {
        good = middle;
      }
    }
    return found;
  }

  static std::string summary(const Outcome& outcome) {
    const TrialProgress& at = outcome.progress;
    return outcome.failure
               ? fmt::format("FAILED at n = {} with seed {}", at.scale, at.seed)
               : fmt::format("passed {} cases, up to n = {}", at.passed, at.largest_passed);
  }

  const PuzzlerArguments& arguments_;
  double timeout_;
  Trials trials_;
};

}  // namespace

void check_command(const PuzzlerArguments& arguments) { Checker(arguments).go(); }

}  // namespace puzzler::cli
