#include "run/verify.hpp"

#include <array>
#include <cmath>

#include "base/text.hpp"
#include "host/machine.hpp"
#include "model/acceptance.hpp"
#include "puzzler/log.hpp"
#include "run/solve.hpp"
#include "run/stage.hpp"

namespace puzzler {
namespace {

constexpr std::array<std::string_view, 5> method_names{"auto", "reference", "engine", "sample",
                                                       "none"};

// Another engine vouches for every value, and a sample for only a few.
constexpr std::array strongest_first{Verify::reference, Verify::engine, Verify::sample};

Verification verdict(Verify method, std::string description, const Check& check) {
  return {method, std::move(description),
          check.passed() ? std::nullopt : std::optional(check.report())};
}

}  // namespace

std::string_view name_of(Verify method) {
  return method_names.at(static_cast<std::size_t>(method));
}

Verify parse_verify(std::string_view text) {
  for (std::size_t i = 0; i < method_names.size(); ++i) {
    if (method_names.at(i) == lower_case(trim(text))) return static_cast<Verify>(i);
  }
  fail(ErrorKind::usage, "--verify cannot be {}; {}", quote(text),
       suggest(text, {method_names.begin(), method_names.end()}));
}

Verify parse_bench_verify(std::string_view text) {
  const Verify method = parse_verify(text);
  if (method == Verify::none) {
    fail(ErrorKind::usage, "a benchmark checks every answer, so --verify cannot be none");
  }
  return method;
}

Verifier::Verifier(const Document& input, Verify method, double budget_seconds, bool must_check)
    : input_(input), method_(method), budget_seconds_(budget_seconds), must_check_(must_check) {
  if (method == Verify::sample && !input.puzzle->sample) {
    fail(ErrorKind::usage, "{} has no sampled check; use --verify reference or engine",
         input.puzzle->name);
  }
}

const EngineEntry* Verifier::other_engine(const Placement& solver) const {
  const EngineEntry* const host = engine_variant(*input_.puzzle, "tbb");
  if (solver.engine->uses_opencl() || (prefers_host_ && solver.engine != host)) return host;
  return engine_variant(*input_.puzzle, "opencl");
}

double Verifier::seconds_for(Verify method, const Placement& solver) const {
  const PuzzleEntry& puzzle = *input_.puzzle;
  if (method == Verify::reference) return puzzle.reference_seconds(input_.body);
  if (method == Verify::sample) {
    return puzzle.sample ? puzzle.sample_seconds(input_.body) / thread_count() : INFINITY;
  }
  const EngineEntry* const other = other_engine(solver);
  if (other == nullptr || other_engine_failed_ ||
      (other->uses_opencl() && solver.settings.debug == DebugMode::deep)) {
    return INFINITY;
  }
  try {
    return forecast_seconds(place(*other, input_, solver.settings, Startup::counted), input_)
        .value_or(INFINITY);
  } catch (const Error& error) {
    log_line(LogLevel::verbose, "{} cannot check the answer: {}", other->name, error.what());
    return INFINITY;
  }
}

Verify Verifier::choose(const Placement& solver) const {
  if (method_ != Verify::automatic) return method_;
  if (input_.puzzle->sample_is_complete) return Verify::sample;
  std::pair<double, Verify> quickest{INFINITY, Verify::reference};
  for (const Verify method : strongest_first) {
    const double seconds = seconds_for(method, solver);
    if (seconds <= budget_seconds_) return method;
    quickest = std::min(quickest, {seconds, method});
  }
  if (must_check_) return quickest.second;
  log_line(LogLevel::info, "every check would be slow; the quickest is --verify {}, about {}",
           name_of(quickest.second), format_seconds(quickest.first));
  return Verify::none;
}

Verifier::Expected Verifier::expect(const EngineEntry& engine, const Settings& settings) {
  File* const kept = expected_.empty() ? kept_ : nullptr;
  if (kept != nullptr) {
    kept->seek(0);
    if (kept->bytes_left() > 0) return {read_document(*kept, Role::output), engine.name};
  }
  log_line(must_check_ ? LogLevel::verbose : LogLevel::info,
           "computing the expected answer with {}", engine.name);
  Solver solver(engine, input_, settings, Startup::counted, Answer::expected);
  const std::string where = engine.uses_opencl() ? " on " + solver.placement().device() : "";
  Expected expected{solver.solve().output, engine.name + where};
  if (kept != nullptr) write_document(*kept, expected.output);
  return expected;
}

Verification Verifier::against(const EngineEntry& engine, const Settings& settings, Verify method,
                               const Document& output) {
  if (!expected_.contains(engine.name)) expected_.emplace(engine.name, expect(engine, settings));
  const Expected& expected = expected_.at(engine.name);
  return verdict(method, "the whole answer against " + expected.source,
                 check_output(input_, expected.output, output, true));
}

Verification Verifier::by_sample(const Document& output) {
  // An answer equal to one that passed need not be sampled again. Being near one proves nothing.
  if (sampled_ && check_output(input_, sampled_->output, output, true).passed()) {
    return {Verify::sample, sampled_->source};
  }
  log_line(must_check_ ? LogLevel::verbose : LogLevel::info, "recomputing a sample of the answer");
  Stage stage("checking a sample");
  Check check(true);
  with_threads([&] { check = check_sample(input_, output); });
  stage.end();
  const std::string description =
      input_.puzzle->sample_is_complete
          ? "the whole answer against the definition"
          : fmt::format("{} values, recomputed from the definition", check.compared());
  if (check.passed() && must_check_ && !input_.puzzle->accept) sampled_ = {output, description};
  return verdict(Verify::sample, description, check);
}

Verification Verifier::check_by(Verify method, const Placement& solver, const Document& output) {
  if (method == Verify::sample) return by_sample(output);
  if (method == Verify::reference) {
    return against(find_engine(input_.puzzle->name + ".ref"), solver.settings, method, output);
  }
  if (method == Verify::none) {
    return verdict(method, "only the answer's length", check_shape(input_, output));
  }
  const EngineEntry* const other = other_engine(solver);
  if (other == nullptr) {
    fail(ErrorKind::usage, "{} has no engine on another back end; use --verify reference",
         input_.puzzle->name);
  }
  return against(*other, solver.settings, method, output);
}

Verification Verifier::check(const Placement& solver, const Document& output) {
  for (;;) {
    const Verify method = choose(solver);
    try {
      return check_by(method, solver, output);
    } catch (const Error& error) {
      if (method != Verify::engine || method_ != Verify::automatic) throw;
      log_line(LogLevel::info, "choosing another check, since that one failed: {}", error.what());
      other_engine_failed_ = true;
    }
  }
}

Verify Verifier::require_right(const Placement& solver, const Document& output,
                               std::string_view where) {
  const Verification verification = check(solver, output);
  if (verification.rejection) {
    fail(ErrorKind::mismatch, "wrong answer {}, checking {}: {}", where, verification.description,
         *verification.rejection);
  }
  return verification.method;
}

}  // namespace puzzler
