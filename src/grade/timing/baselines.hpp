// The two ends of the scale: the reference and the built-in engine, timed as a submission is.
#pragma once

#include "grade/machine/machine.hpp"
#include "grade/timing/job.hpp"

namespace puzzler::grade {

/// What a baseline is measured under. Only jobs that share all three can be compared.
struct Conditions {
  const PuzzleRules& rules;
  std::string kind;
  std::string machine;
};

/// The reference, and then the engine that earns 100, if the puzzle has one.
Words baseline_engines(const PuzzleRules& rules);

fs::path baseline_file(const Plan& plan, const Conditions& conditions, const std::string& engine);

bool has_baselines(const Plan& plan, const Conditions& conditions);

/// Times those that are not stored yet. Returns `is_patient`, unless the machine stayed busy.
bool time_baselines(const Plan& plan, const Machine& machine, const Conditions& conditions,
                    bool is_patient);

}  // namespace puzzler::grade
