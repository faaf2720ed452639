// Doing the jobs that have no record yet, on this machine.
#pragma once

#include "grade/timing/ladder.hpp"

namespace puzzler::grade {

/// Whether the submission has a record for every puzzle.
bool is_graded(const Plan& plan, const std::string& name);

class Examiner {
 public:
  /// Call before this process has used OpenCL or TBB.
  explicit Examiner(const Plan& plan) : plan_(plan), machine_(plan) {}

  [[nodiscard]] const Machine& machine() const { return machine_; }

  /// Throws ErrorKind::device if the machine fails, in which case the job in hand has no record.
  void examine(const std::string& name);

  /// Times `.ref` and `.opt` on the inputs that these submissions reached, for the plots.
  void time_baselines(const Words& names) const;

 private:
  std::optional<Json> attempt(const fs::path& record, const std::function<Json()>& work) const;
  [[nodiscard]] Json job_record(const PuzzleRules& rules, const Json& built,
                                const Outcome& outcome) const;
  [[nodiscard]] Json run_job(const std::string& name, const PuzzleRules& rules,
                             const Json& built) const;
  void extend_baseline(const EngineEntry& engine, std::uint32_t last) const;

  const Plan& plan_;
  Machine machine_;
};

}  // namespace puzzler::grade
