#include "measure/tune/session.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "host/host_memory.hpp"
#include "measure/measure.hpp"
#include "runtime/device/runtime.hpp"

namespace puzzler::tune {
namespace {

constexpr int max_solves = 4;
/// A variant that takes this many times the best is dropped.
constexpr double too_slow = 1.5;
constexpr std::size_t max_finalists = 5;
constexpr int min_rounds = 2;
constexpr int max_rounds = 9;
/// A process keeps every program that it has built.
constexpr int variants_per_session = 400;

class Session {
 public:
  Session(const Search& search, const Post& post)
      : settings_(search.request.prepare()),
        search_(search),
        post_(post),
        journal_(search.journal),
        engine_(find_engine(search.target.engine)),
        input_(generate_input(find_puzzle(engine_.puzzle_name()), search.request.scale,
                              search.request.seed)),
        verifier_(input_, search.request.method, search.request.budget_seconds / 20, true) {
    // Both happen now, when no variant can be blamed. Checking a blank answer computes the right
    // one.
    const Placement placement = place(engine_, input_, settings_, Startup::ignored);
    for (const ocl::Hardware& hardware : placement.hardware) ocl::open_device(hardware, {});
    verifier_.keep_answer_in(search.answer);
    method_ = verifier_.check(placement, output_for(input_, input_.puzzle->output.make())).method;
  }

  void run() {
    const Target& target = search_.target;
    if (search_.suspect) attempt(*search_.suspect);
    // The engine as it is goes first, since it shows how long is too long.
    if (journal_.find(target.start) == nullptr) attempt(target.start);
    while (try_batch()) {
      if (begun_ >= variants_per_session) return;
    }
    const std::map<Values, double> finals = run_finals();
    post_(nlohmann::json{{"finals", finals}, {"method", method_}}.dump());
  }

 private:
  /// Less what the finals will need.
  [[nodiscard]] double seconds_left() const {
    const Attempt* const best = journal_.best();
    const double finals = best == nullptr ? 0 : 2 * max_finalists * max_rounds * best->seconds;
    return search_.deadline - std::min(finals, search_.request.budget_seconds / 4) - now_seconds();
  }

  /// However short the budget, a search gets somewhere, and one hang does not end it.
  [[nodiscard]] bool has_time() const {
    const std::size_t least_tries = journal_.best() == nullptr ? 3 : 1;
    return seconds_left() > 0 || journal_.times().size() < search_.resumed + least_tries;
  }

  bool try_batch() {
    const Target& target = search_.target;
    const std::vector<Variant> batch = next_variants(target.space.shape(), journal_.times(),
                                                     target.builders, search_.request.seed);
    if (batch.empty() || !has_time()) return false;
    const double limit = search_.build_limit_seconds();
    for (const Variant variant :
         search_.builders.build(batch, now_seconds() + 0.7 * seconds_left(), limit)) {
      search_.record({.values = target.values_of(variant),
                      .failure = Error(ErrorKind::timeout,
                                       "its kernels were still being built "
                                       "after " +
                                           format_seconds(limit))});
    }
    for (const Variant variant : batch) {
      if (!journal_.times().contains(variant) && has_time()) attempt(target.values_of(variant));
    }
    return true;
  }

  /// Runs `work` with the variant's solver, and with the variant to blame for whatever happens.
  void with_variant(const Values& values, bool is_final, const std::function<void(Solver&)>& work) {
    post_(nlohmann::json{{"in_hand", values}, {"retrial", begun_++ > 0 && !is_final}}.dump());
    allow_seconds(search_.build_limit_seconds());
    settings_.defines = values;
    scrub_host_pool();  // Of the expected answer, or a failed variant's.
    ocl::scrub_device_pools();
    Solver solver(engine_, input_, settings_, Startup::ignored);
    work(solver);
  }

  void put_down() {
    allow_seconds(INFINITY);
    post_("{}");
  }

  /// The best so far, or until there is one the engine as it is. Null if neither has passed.
  [[nodiscard]] const Attempt* yardstick() const {
    const Attempt* const found =
        journal_.best() != nullptr ? journal_.best() : journal_.find(search_.target.start);
    return found == nullptr || found->failure ? nullptr : found;
  }

  /// A driver may go on compiling in a variant's first solve, so the best is no guide to that one.
  double solve(Solver& solver, bool may_compile = false) {
    const Attempt* const best = yardstick();
    const double patience =
        best == nullptr || may_compile ? INFINITY : 3 + 10 * best->first_seconds;
    allow_seconds(search_.request.timeout_seconds.value_or(
        std::min(patience, search_.solve_limit_seconds())));
    return checked_seconds(solver, verifier_, fmt::format("at n = {}", input_.scale));
  }

  void time_variant(Solver& solver, Attempt& attempt) {
    const double best = yardstick() != nullptr ? yardstick()->seconds : INFINITY;
    const std::vector<ocl::Hardware>& hardware = solver.placement().hardware;
    const bool compiles_late = !hardware.empty() && hardware[0].is_cpu;
    // What only a first solve may spend on memory, and on PoCL in compiling.
    const double warming = best + (compiles_late ? 2 : 0.1);
    const double start = now_seconds();
    while (attempt.solves < max_solves && !attempt.was_dropped) {
      attempt.seconds =
          std::min(attempt.seconds, solve(solver, compiles_late && attempt.solves == 0));
      if (++attempt.solves == 1) attempt.first_seconds = now_seconds() - start;
      attempt.was_dropped = attempt.solves < max_solves &&
                            attempt.seconds > too_slow * best + (attempt.solves == 1 ? warming : 0);
      if (attempt.solves > 1 && seconds_left() < 0) break;
    }
  }

  void attempt(const Values& values) {
    Attempt attempt{values};
    try {
      with_variant(values, false, [&](Solver& solver) { time_variant(solver, attempt); });
    } catch (...) {
      const Error error = current_error();
      const ErrorKind kind = error.kind();
      const bool is_harmless = kind == ErrorKind::build || kind == ErrorKind::launch ||
                               kind == ErrorKind::usage ||
                               (kind == ErrorKind::mismatch && !search_.target.runs_in_host_memory);
      if (!is_harmless) throw;
      attempt = {.values = values, .failure = error};
    }
    put_down();
    search_.record(attempt);
  }

  /// The least of many noisy times is likely to be a lucky one. So the fastest few are timed
  /// afresh, in turns, and whatever else the machine is doing slows them all alike.
  std::map<Values, double> run_finals() {
    if (journal_.best() == nullptr) return {};
    std::vector<const Attempt*> finalists = journal_.ranked(max_finalists);
    const Attempt* const start = journal_.find(search_.target.start);
    if (std::ranges::count(finalists, start) == 0) finalists.push_back(start);
    std::erase_if(finalists, [](const Attempt* finalist) { return finalist->failure.has_value(); });

    std::map<Values, std::vector<double>> times;
    std::map<Values, double> medians;
    for (int round = 0;
         round < min_rounds || (round < max_rounds && now_seconds() < search_.deadline); ++round) {
      for (const Attempt* finalist : finalists) {
        std::vector<double>& own = times[finalist->values];
        const double hope = own.empty() ? finalist->seconds : std::ranges::min(own);
        const auto is_far_ahead = [&](const auto& other) { return too_slow * other.second < hope; };
        if (own.size() != 1 && std::ranges::any_of(medians, is_far_ahead)) continue;
        with_variant(finalist->values, true, [&](Solver& solver) {
          solve(solver);
          own.push_back(solve(solver));
        });
        medians[finalist->values] = median(own);
      }
    }
    return medians;
  }

  Settings settings_;
  const Search& search_;
  const Post& post_;
  Journal& journal_;
  const EngineEntry& engine_;
  const Document input_;
  Verifier verifier_;
  Verify method_;
  int begun_ = 0;
};

}  // namespace

void Search::record(const Attempt& attempt) const {
  journal.add(attempt);
  on_attempt(attempt);
}

double Search::solve_limit_seconds() const {
  return request.timeout_seconds.value_or(std::max(5.0, request.budget_seconds / 6));
}

double Search::build_limit_seconds() const { return std::max(30.0, solve_limit_seconds()); }

Status status_from(const std::string& post) {
  const auto json = nlohmann::json::parse(post.empty() ? "{}" : post);
  if (json.contains("finals"))
    return {.finals = json["finals"].get<std::map<Values, double>>(),
            .verified_by = json["method"]};
  if (json.contains("in_hand")) return {json["in_hand"].get<Values>(), json["retrial"]};
  return {};
}

void run_session(const Search& search, const Post& post) { Session(search, post).run(); }

}  // namespace puzzler::tune
