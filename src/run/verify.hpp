// Choosing and running the check of an answer.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "run/placement.hpp"

namespace puzzler {

enum class Verify { automatic, reference, engine, sample, none };

std::string_view name_of(Verify method);
Verify parse_verify(std::string_view text);
/// Refuses `none`.
Verify parse_bench_verify(std::string_view text);

struct Verification {
  Verify method;  ///< Never `automatic`.
  /// "all 500 values against random_projection.ref"
  std::string description;
  /// Why the answer is wrong, if it is.
  std::optional<std::string> rejection{};
};

/// How long `Verify::automatic` may take, unless there is less time than that.
inline constexpr double verify_budget_seconds = 20;

/// Checks any number of answers to one input, computing each expected answer once.
class Verifier {
 public:
  /// If no check fits the budget, `automatic` makes none; or the quickest, if it `must_check`.
  Verifier(const Document& input, Verify method, double budget_seconds, bool must_check);

  /// Checks any other host engine against `.tbb` too, which has no kernels to build first.
  void prefer_host() { prefers_host_ = true; }

  /// Roughly how long the first check of that solver's answer will take.
  [[nodiscard]] double seconds_to_check(const Placement& solver) const {
    return seconds_for(choose(solver), solver);
  }

  Verification check(const Placement& solver, const Document& output);
  /// The same, but throws ErrorKind::mismatch: "wrong answer `where`, checking ...".
  Verify require_right(const Placement& solver, const Document& output, std::string_view where);
  /// Keeps the expected answer in `file` too, so that a later process need not compute it again.
  void keep_answer_in(File& file) { kept_ = &file; }

 private:
  struct Expected {
    Document output;
    std::string source;
  };

  [[nodiscard]] const EngineEntry* other_engine(const Placement& solver) const;
  [[nodiscard]] double seconds_for(Verify method, const Placement& solver) const;
  [[nodiscard]] Verify choose(const Placement& solver) const;
  Verification check_by(Verify method, const Placement& solver, const Document& output);
  Expected expect(const EngineEntry& engine, const Settings& settings);
  Verification against(const EngineEntry& engine, const Settings& settings, Verify method,
                       const Document& output);
  Verification by_sample(const Document& output);

  const Document& input_;
  Verify method_;
  double budget_seconds_;
  bool must_check_;
  bool prefers_host_ = false;
  bool other_engine_failed_ = false;
  std::map<std::string, Expected> expected_;
  std::optional<Expected> sampled_;
  File* kept_ = nullptr;
};

}  // namespace puzzler
