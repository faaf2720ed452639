#include "grade/marks/standings.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "grade/machine/machine.hpp"
#include "grade/term/deadline.hpp"

namespace puzzler::grade {
namespace {

JobStanding read_job(const Json& job, const Json& kind, const PuzzleRules& rules,
                     std::vector<Group>& groups) {
  if (job.is_null()) return {""};
  JobStanding standing{job["verdict"]};
  if (!kind.is_null()) {
    const Group group{kind, machine_name(job["device"], job["host"])};
    standing.group = std::find(groups.begin(), groups.end(), group) - groups.begin();
    if (standing.group == groups.size()) groups.push_back(group);
  }
  if (job["set_aside"]) return standing;
  const double ladder = job["ladder_score"];
  const double p =
      job["accepted"] == 0 ? 0 : job["accepted"].get<double>() / job["tested"].get<double>();
  standing.lower_bound = job["lower_bound"];
  standing.score = ladder * p * p;
  if (!rules.bands.empty()) standing.mark = mark_in_bands(rules.bands, ladder) * p * p;
  return standing;
}

/// One more than the number in its group that did better.
template <class Entry, class Merit>
void assign_ranks(const std::vector<Entry*>& entries, Merit merit) {
  for (Entry* entry : entries) {
    entry->rank = 1 + std::count_if(entries.begin(), entries.end(), [&](const Entry* other) {
                    return other->group == entry->group && merit(*other) > merit(*entry);
                  });
  }
}

void mark_puzzle(std::vector<Standing>& submissions, std::size_t puzzle) {
  std::vector<JobStanding*> ranked;
  std::map<std::optional<std::size_t>, double> best;
  for (Standing& submission : submissions) {
    JobStanding& job = submission.jobs[puzzle];
    if (job.score && job.group) ranked.push_back(&job);
    best[job.group] = std::max(best[job.group], job.score.value_or(0));
  }
  for (Standing& submission : submissions) {
    JobStanding& job = submission.jobs[puzzle];
    if (job.score && !job.mark) job.mark = *job.score == 0 ? 0 : 100 * *job.score / best[job.group];
  }
  assign_ranks(ranked, [](const JobStanding& job) { return *job.score; });
}

void add_up(Standing& submission, const std::vector<PuzzleRules>& puzzles) {
  const std::vector<JobStanding>& jobs = submission.jobs;
  if (std::all_of(jobs.begin(), jobs.end(), [&](const JobStanding& job) {
        return job.verdict.empty() || job.group == jobs[0].group;
      }))
    submission.group = jobs[0].group;
  double marks = 0;
  double weights = 0;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (!jobs[i].mark) return;
    marks += puzzles[i].weight * *jobs[i].mark;
    weights += puzzles[i].weight;
  }
  submission.mark = marks / weights;
}

}  // namespace

double mark_in_bands(const std::vector<std::pair<double, double>>& bands, double score) {
  const auto above = std::find_if(bands.begin(), bands.end(),
                                  [&](const auto& point) { return point.first > score; });
  if (above == bands.begin()) return 0;
  const auto& [from_score, from_mark] = above[-1];
  if (above == bands.end()) return from_mark;
  return std::lerp(from_mark, above->second, (score - from_score) / (above->first - from_score));
}

Standings work_out_standings(const Plan& plan) {
  const std::vector<PuzzleRules>& puzzles = plan.config.puzzles;
  Standings standings;
  for (const std::string& name : plan.names) {
    Standing& submission = standings.submissions.emplace_back(Standing{name});
    const Json kind = load_record(plan.store.build_record(name))["kind"];
    for (const PuzzleRules& rules : puzzles) {
      submission.jobs.push_back(read_job(load_record(plan.store.job_record(name, rules.name)), kind,
                                         rules, standings.groups));
      if (submission.jobs.back().verdict.empty()) ++standings.ungraded_jobs;
    }
  }
  for (std::size_t i = 0; i < puzzles.size(); ++i) mark_puzzle(standings.submissions, i);

  std::vector<Standing*> ranked;
  for (Standing& submission : standings.submissions) {
    add_up(submission, puzzles);
    if (const double penalty = lateness_of(plan, submission.name).penalty; submission.mark)
      submission.mark = penalty >= 100 ? 0 : std::max(0.0, *submission.mark - penalty);
    if (submission.mark && submission.group) ranked.push_back(&submission);
  }
  // Bands can give many the same mark, and then the ranks in each puzzle decide.
  assign_ranks(ranked, [&](const Standing& submission) {
    double places = 0;
    for (std::size_t i = 0; i < puzzles.size(); ++i)
      places += puzzles[i].weight * static_cast<double>(*submission.jobs[i].rank);
    return std::pair(*submission.mark, -places);
  });
  const auto place = [](const Standing& one) {
    return std::tuple(one.group.value_or(SIZE_MAX), one.rank.value_or(SIZE_MAX),
                      std::string_view(one.name));
  };
  std::sort(standings.submissions.begin(), standings.submissions.end(),
            [&](const Standing& a, const Standing& b) { return place(a) < place(b); });
  return standings;
}

std::string_view what_is_timed(std::string_view kind) {
  return kind == "project"
             ? "the time from the first byte of each input to the last byte of its output, in "
               "a process that has already opened the device and built its kernels"
             : "the whole of each run of bin/execute_puzzle: starting, opening the "
               "device, building kernels, reading, solving and writing";
}

}  // namespace puzzler::grade
