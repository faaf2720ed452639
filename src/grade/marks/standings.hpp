// Scores, marks and ranks, from the jobs' records. Logs and times stay on disk, so that a large
// class takes little memory.
#pragma once

#include <optional>

#include "grade/marks/scale.hpp"
#include "grade/marks/supplied.hpp"
#include "grade/term/deadline.hpp"

namespace puzzler::grade {

struct JobStanding {
  std::string verdict;  ///< "" if it is not graded yet.
  /// Those that are ranked together: an index into Standings::groups.
  std::optional<std::size_t> group{};
  bool lower_bound = false;
  /// These are after the p² rule, and absent if the job is ungraded or set aside.
  std::optional<double> score{};
  std::optional<double> earned{};
  double score_uncertainty = 0;
  double mark_uncertainty = 0;
  /// What decides its rank.
  double merit = 0;
  std::string disturbance{};
  Supplied supplied{};
  /// What the instructor supplied, or else what it earned.
  std::optional<double> mark{};
  std::optional<std::size_t> rank{};
};

struct Standing {
  std::string name;
  std::vector<JobStanding> jobs{};  ///< One for each of the config's puzzles.
  std::vector<Supplied> manual{};   ///< One for each part that the instructor marks.
  /// Absent if it built nothing, or if its jobs ran on different machines.
  std::optional<std::size_t> group{};
  /// The weighted mean of the parts; absent until they all have marks.
  std::optional<double> earned{};
  double uncertainty = 0;
  Lateness lateness{};
  Supplied supplied{};
  /// The final mark: what the instructor supplied, or else what it earned less its penalty.
  std::optional<double> mark{};
  std::optional<std::size_t> rank{};
};

struct Group {
  std::string kind;
  std::string machine;
  std::vector<std::optional<Scale>> scales{};  ///< One for each of the config's puzzles.
};

struct Standings {
  std::vector<Group> groups;
  /// By group, then by rank, then by name.
  std::vector<Standing> submissions;
  std::size_t ungraded_jobs = 0;
  /// What the instructor should know before releasing the marks, in sentences.
  Words notes{};

  [[nodiscard]] const Scale* scale(const JobStanding& job, std::size_t part) const;
};

Standings work_out_standings(const Plan& plan);

/// What the clock covers, for a kind of submission.
std::string_view what_is_timed(const Plan& plan, std::string_view kind);

}  // namespace puzzler::grade
