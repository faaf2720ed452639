// Scores, marks and ranks, from the jobs' records. Logs and times stay on disk, so that a large
// class takes little memory.
#pragma once

#include <optional>

#include "grade/plan.hpp"

namespace puzzler::grade {

/// The mark for a score, along straight lines between the bands' points. 0 below the first.
double mark_in_bands(const std::vector<std::pair<double, double>>& bands, double score);

struct JobStanding {
  std::string verdict;  ///< "" if it is not graded yet.
  /// Those that are ranked together: an index into Standings::groups.
  std::optional<std::size_t> group{};
  bool lower_bound = false;
  /// Both after the p² rule, and absent if the job is ungraded or set aside.
  std::optional<double> score{};
  std::optional<double> mark{};
  std::optional<std::size_t> rank{};
};

struct Standing {
  std::string name;
  std::vector<JobStanding> jobs{};  ///< One for each of the config's puzzles.
  /// Absent if it built nothing, or if its jobs ran on different machines.
  std::optional<std::size_t> group{};
  std::optional<double> mark{};
  std::optional<std::size_t> rank{};
};

struct Group {
  std::string kind;
  std::string machine;
  bool operator==(const Group&) const = default;
};

struct Standings {
  std::vector<Group> groups;
  /// By group, then by rank, then by name.
  std::vector<Standing> submissions;
  std::size_t ungraded_jobs = 0;
};

Standings work_out_standings(const Plan& plan);

/// What the clock covers, for a kind of submission.
std::string_view what_is_timed(std::string_view kind);

}  // namespace puzzler::grade
