// `puzzler profile`
#include "base/temporary.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/program.hpp"
#include "cli/report.hpp"
#include "layer/report.hpp"
#include "measure/plot.hpp"
#include "measure/profile/report.hpp"
#include "puzzler/log.hpp"
#include "run/watched_program.hpp"

namespace puzzler::cli {
namespace {

/// `work` returns what was profiled, and its profile.
Json report_from(const PuzzlerArguments& arguments, std::optional<double> timeout,
                 const std::function<std::pair<Json, RunProfile>(const Settings&)>& work) {
  const Supervised run = supervise(
      [&](const Post& post) {
        const auto [subject, profile] = work(apply(arguments.options));
        Json report = report_header("puzzler.profile", arguments.options);
        report.update(subject);
        report.update(describe(profile));
        post(to_text(report));
      },
      timeout);
  rethrow(run);
  return Json::parse(run.post);
}

void save_profile(const ProfileArguments& profile, const Json& report) {
  if (profile.report) replace_file(*profile.report, to_text(report, 2) + "\n");
  if (!profile.plot) return;
  const std::string svg = profile_roofline(report);
  if (svg.empty()) fail(ErrorKind::usage, "there is no roofline to draw, since no kernel ran");
  replace_file(*profile.plot, svg);
}

void profile_one_engine(PuzzlerArguments arguments) {
  const ProfileArguments& profile = arguments.profile;
  if (profile.words.size() != 2)
    fail(ErrorKind::usage, "give an engine and a size, or -- and then a program");
  const std::uint32_t n = parse_scale(profile.words[1]);
  const std::uint32_t seed = choose_seed(profile.seed);
  arguments.options.profile = true;
  const Json report =
      report_from(arguments, parse_timeout(arguments.timeout), [&](const Settings& settings) {
        const EngineEntry& engine = find_engine(profile.words[0]);
        const Document input = generate_input(find_puzzle(engine.puzzle_name()), n, seed);
        return std::pair(Json{{"engine", engine.name}, {"n", n}, {"seed", seed}},
                         profile_engine(engine, input, settings));
      });
  results().write(profile_text(report));
  save_profile(profile, report);
}

/// Returns the program's exit status.
int conclude_profile(const PuzzlerArguments& arguments, const std::filesystem::path& folder,
                     int status) {
  const layer::Tally tally = layer::tally();
  for (const layer::Remark& remark : tally.remarks) {
    if (remark.sort == layer::Remark::finding)
      fail(ErrorKind::crash, "there is no profile: {}", remark.what.message);
  }
  if (std::filesystem::is_empty(folder)) {
    fail(ErrorKind::engine, "there is no profile, since the program {}; its exit status was {}",
         tally.saw_calls ? "made no OpenCL context, or did not end through exit()"
                         : "made no OpenCL call",
         status);
  }
  const Json report = report_from(arguments, std::nullopt, [&](const Settings& settings) {
    return std::pair(Json{{"program", arguments.profile.words}},
                     profile_of(layer::read_journals(folder), settings));
  });
  fmt::print(stderr, "{}", profile_text(report));
  save_profile(arguments.profile, report);
  return status;
}

void profile_program(const PuzzlerArguments& arguments) {
  int exit_status = 0;
  {
    const TemporaryFolder journals;
    layer::Orders orders{.limits = parse_limits(arguments.options.limits)};
    orders.journal_folder.set(journals.path.string());
    if (const std::string folder = cache_folder(arguments.options); !folder.empty())
      orders.cache_folder.set(std::filesystem::absolute(folder).string());
    run_watched(
        {arguments.profile.words, orders, parse_timeout(arguments.timeout), results().descriptor()},
        [&](int status) { exit_status = conclude_profile(arguments, journals.path, status); });
  }
  std::exit(exit_status);
}

}  // namespace

void profile_command(const PuzzlerArguments& arguments) {
  const ProfileArguments& profile = arguments.profile;
  apply_log_level(profile.level);
  if (profile.report) require_destination(*profile.report, "--report", "");
  if (profile.plot) {
    require_gnuplot();
    require_destination(*profile.plot, "--plot", ".svg");
  }
  profile.is_program ? profile_program(arguments) : profile_one_engine(arguments);
}

}  // namespace puzzler::cli
