#include "measure/tune/tuner.hpp"

#include <algorithm>

#include "base/numbers.hpp"
#include "measure/tune/session.hpp"
#include "run/trial.hpp"

namespace puzzler::tune {
namespace {

struct Stopped {
  Supervised run;
};

/// Starts one session after another, until one has held the finals.
Tuning run_sessions(Search& search) {
  for (;;) {
    const Supervised run = supervise([&](const Post& post) { run_session(search, post); },
                                     std::nullopt, Limit::each_post);
    search.journal.catch_up();
    search.suspect.reset();
    const Status status = status_from(run.post);
    if (run.interrupt != 0 || (run.failure && !status.in_hand)) throw Stopped{run};
    if (status.finals) return {.finals = *status.finals, .verified_by = status.verified_by};
    if (!run.failure) continue;
    if (run.failure->kind() == ErrorKind::crash && status.deserves_retrial) {
      search.suspect = status.in_hand;
    } else {
      search.record({.values = *status.in_hand, .failure = run.failure});
    }
  }
}

/// A winner is used at every size, and a tile that suits one size may not even divide another.
std::optional<Error> flaw_at_small_sizes(const Search& search, const Values& values) {
  constexpr std::uint32_t max_size = 130;
  constexpr double seconds = 2;
  const Supervised run = supervise(
      [&](const Post& post) {
        Settings settings = search.request.prepare();
        settings.defines = values;
        const EngineEntry& engine = find_engine(search.target.engine);
        const std::uint32_t least = find_puzzle(engine.puzzle_name()).min_scale;
        run_trials(engine, settings,
                   {awkward_sizes(least, std::min(search.request.scale, max_size)),
                    search.request.seed, 1, seconds, seconds / 2},
                   [&](const TrialProgress& at) { post(std::to_string(at.scale)); });
      },
      search.build_limit_seconds(), Limit::each_post);
  if (run.interrupt != 0) throw Stopped{run};
  if (!run.failure) return std::nullopt;
  return Error(run.failure->kind(), fmt::format("at n = {}: {}", run.post, run.failure->what()));
}

std::optional<Values> fastest_in_space(const Target& target,
                                       const std::map<Values, double>& finals) {
  std::optional<Values> fastest;
  for (const auto& [values, seconds] : finals) {
    if (target.space.find(values) && (!fastest || seconds < finals.at(*fastest))) fastest = values;
  }
  return fastest;
}

Tuning find_winner(Search& search) {
  constexpr int max_late_rejections = 8;
  std::optional<bool> is_start_sound;
  for (int late_rejections = 0;;) {
    Tuning tuning = run_sessions(search);
    tuning.winner = fastest_in_space(search.target, tuning.finals);
    if (tuning.winner) tuning.flaw = flaw_at_small_sizes(search, *tuning.winner);
    if (!tuning.flaw) return tuning;

    // A flaw that the engine has anyway is no reason to prefer a slower variant.
    if (!is_start_sound) {
      const std::optional<Error> flaw = flaw_at_small_sizes(search, search.target.start);
      // An engine that cannot run untuned excuses nothing.
      is_start_sound =
          !flaw || flaw->kind() == ErrorKind::usage || flaw->kind() == ErrorKind::build;
    }
    tuning.is_flaw_new = *is_start_sound;
    if (now_seconds() > search.deadline) ++late_rejections;
    if (!tuning.is_flaw_new || late_rejections > max_late_rejections) return tuning;
    search.record({.values = *tuning.winner, .failure = tuning.flaw});
  }
}

}  // namespace

Tuning run_tuner(const Request& request, const Target& target, Journal& journal,
                 const std::function<void(const Attempt&)>& on_attempt) {
  Builders builders(request, target);
  File answer = File::in_memory("the expected answer");
  Search search{.request = request,
                .target = target,
                .journal = journal,
                .builders = builders,
                .answer = answer,
                .deadline = now_seconds() + request.budget_seconds,
                .resumed = journal.times().size(),
                .on_attempt = on_attempt};
  try {
    return find_winner(search);
  } catch (const Stopped& stopped) {
    return {.stopped = stopped.run};
  }
}

}  // namespace puzzler::tune
