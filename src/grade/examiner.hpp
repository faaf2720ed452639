// Doing the jobs that have no record yet, on this machine.
#pragma once

#include "grade/intake/built.hpp"
#include "grade/machine/machine.hpp"
#include "grade/timing/ladder.hpp"

namespace puzzler::grade {

/// Whether the submission has a record for every part, and the baselines that its marks need.
bool is_graded(const Plan& plan, const std::string& name);

class Examiner {
 public:
  /// Call before this process has used OpenCL or TBB.
  explicit Examiner(const Plan& plan) : plan_(plan), machine_(plan) {}

  [[nodiscard]] const Machine& machine() const { return machine_; }

  /// Throws ErrorKind::device if the machine fails, in which case the job in hand has no record.
  void examine(const std::string& name);

 private:
  bool attempt(const fs::path& record, const std::function<Json()>& work) const;
  [[nodiscard]] BuildRecord build_once(const std::string& name) const;
  [[nodiscard]] std::string engine_for(const PuzzleRules& rules, const BuildRecord& built) const;
  [[nodiscard]] JobRecord job_record(const PuzzleRules& rules, const BuildRecord& built,
                                     const Outcome& outcome) const;
  [[nodiscard]] JobRecord run_job(const std::string& name, const PuzzleRules& rules,
                                  const BuildRecord& built) const;

  const Plan& plan_;
  Machine machine_;
  /// There is no use in waiting for a machine that stayed busy the last time.
  bool is_patient_ = true;
};

}  // namespace puzzler::grade
