#include "grade/marks/standings.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/text.hpp"
#include "grade/intake/built.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {
namespace {

std::size_t find_group(const Plan& plan, const std::string& kind, const std::string& machine,
                       std::vector<Group>& groups) {
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (groups[i].kind == kind && groups[i].machine == machine) return i;
  }
  Group& group = groups.emplace_back(Group{kind, machine});
  for (const PuzzleRules& rules : plan.config.puzzles)
    group.scales.push_back(Scale::load(plan, {rules, kind, machine}));
  return groups.size() - 1;
}

void mark_at(JobStanding& standing, const Points& points, double place, double uncertainty,
             double credit) {
  standing.earned = credit * mark_in_bands(points, place);
  standing.mark_uncertainty =
      credit * std::max(mark_in_bands(points, place + uncertainty) - mark_in_bands(points, place),
                        mark_in_bands(points, place) - mark_in_bands(points, place - uncertainty));
}

/// By the first rule, a job without bands has its mark only once the best score is known.
void mark_job(const Plan& plan, const PuzzleRules& rules, const JobRecord& job, const Scale* scale,
              JobStanding& standing) {
  const double credit = job.credit();
  standing.lower_bound = job.is_lower_bound;
  standing.score = job.ladder_score * credit;
  standing.score_uncertainty = job.pace.score_uncertainty * credit;
  standing.disturbance = job.pace.disturbance;
  standing.merit = *standing.score;
  if (credit == 0 || !rules.is_timed) {
    standing.earned = standing.merit = 100 * credit;
  } else if (!rules.bands.empty()) {
    mark_at(standing, rules.bands, job.ladder_score, job.pace.score_uncertainty, credit);
  } else if (plan.marking_rule != first_rule && scale != nullptr) {
    mark_at(standing, scale->points(rules), scale->doublings(job.pace),
            scale->uncertainty(job.pace), credit);
    standing.merit = job.pace.speed * credit;
  }
}

Standing read_standing(const Plan& plan, const std::string& name, Standings& standings) {
  Standing submission{name};
  const std::string kind =
      load<BuildRecord>(plan.store.build_record(name)).value_or(BuildRecord{}).kind;
  for (const PuzzleRules& rules : plan.config.puzzles) {
    const std::size_t part = submission.jobs.size();
    const fs::path path = plan.store.job_record(name, rules.part);
    const std::optional<JobRecord> job = load<JobRecord>(path);
    JobStanding& standing = submission.jobs.emplace_back(JobStanding{job ? job->verdict : ""});
    if (!job) {
      ++standings.ungraded_jobs;
      continue;
    }
    if (plan.marking_rule != first_rule && job->accepted > 0 && job->pace.speed == 0) {
      fail(ErrorKind::input,
           "'{}' is from the first release, but grading.json is not. Restore that file.",
           path.string());
    }
    if (!kind.empty())
      standing.group =
          find_group(plan, kind, machine_name(job->device, job->host), standings.groups);
    if (!job->is_set_aside) mark_job(plan, rules, *job, standings.scale(standing, part), standing);
  }
  return submission;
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

void mark_by_the_best(std::vector<Standing>& submissions, std::size_t part) {
  std::map<std::optional<std::size_t>, double> best;
  for (const Standing& submission : submissions) {
    const JobStanding& job = submission.jobs[part];
    best[job.group] = std::max(best[job.group], job.score.value_or(0));
  }
  for (Standing& submission : submissions) {
    JobStanding& job = submission.jobs[part];
    if (job.score && !job.earned)
      job.earned = *job.score == 0 ? 0 : 100 * *job.score / best[job.group];
  }
}

void rank_part(std::vector<Standing>& submissions, std::size_t part) {
  std::vector<JobStanding*> ranked;
  for (Standing& submission : submissions) {
    JobStanding& job = submission.jobs[part];
    if (job.earned && job.group && job.merit > 0) ranked.push_back(&job);
  }
  assign_ranks(ranked, [](const JobStanding& job) { return std::pair(*job.earned, job.merit); });
}

void add_up(const Plan& plan, const SuppliedMarks& supplied, Standing& submission) {
  std::vector<JobStanding>& jobs = submission.jobs;
  if (std::all_of(jobs.begin(), jobs.end(), [&](const JobStanding& job) {
        return job.verdict.empty() || job.group == jobs[0].group;
      }))
    submission.group = jobs[0].group;
  std::optional<double> marks = 0;
  double weights = 0;
  const auto add = [&](const std::optional<double>& mark, double weight) {
    marks = marks && mark ? std::optional(*marks + weight * *mark) : std::nullopt;
    weights += weight;
  };
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const PuzzleRules& rules = plan.config.puzzles[i];
    jobs[i].supplied = supplied.find(submission.name, rules.part);
    jobs[i].mark = jobs[i].supplied.mark ? jobs[i].supplied.mark : jobs[i].earned;
    if (jobs[i].supplied.mark) jobs[i].mark_uncertainty = 0;
    add(jobs[i].mark, rules.weight);
    submission.uncertainty =
        std::hypot(submission.uncertainty, rules.weight * jobs[i].mark_uncertainty);
  }
  for (const ManualPart& part : plan.config.manual)
    add(submission.manual.emplace_back(supplied.find(submission.name, part.part)).mark,
        part.weight);

  submission.lateness = lateness_of(plan, submission.name);
  submission.supplied = supplied.find(submission.name, whole);
  submission.uncertainty /= weights;
  if (marks) {
    submission.earned = *marks / weights;
    submission.mark = std::max(0.0, *submission.earned - submission.lateness.penalty);
  }
  if (submission.supplied.mark) {
    submission.mark = submission.supplied.mark;
    submission.uncertainty = 0;
  }
}

void rank_class(const Plan& plan, std::vector<Standing>& submissions) {
  std::vector<Standing*> ranked;
  for (Standing& one : submissions) {
    const bool has_a_place =
        std::ranges::any_of(one.jobs, [](const JobStanding& job) { return job.rank.has_value(); });
    if (one.mark && one.group && (*one.mark > 0 || has_a_place)) ranked.push_back(&one);
  }
  // Many can have the same mark, and then the ranks in each part decide.
  assign_ranks(ranked, [&](const Standing& submission) {
    double places = 0;
    for (std::size_t i = 0; i < submission.jobs.size(); ++i)
      places += plan.config.puzzles[i].weight *
                static_cast<double>(submission.jobs[i].rank.value_or(submissions.size() + 1));
    return std::pair(*submission.mark, -places);
  });
  const auto place = [](const Standing& one) {
    return std::tuple(one.group.value_or(SIZE_MAX), one.rank.value_or(SIZE_MAX),
                      std::string_view(one.name));
  };
  std::sort(submissions.begin(), submissions.end(),
            [&](const Standing& a, const Standing& b) { return place(a) < place(b); });
}

void note_scales(const Plan& plan, Standings& standings) {
  std::set<std::string> topless;
  std::set<std::string> disturbed;
  for (const Group& group : standings.groups) {
    for (std::size_t i = 0; i < group.scales.size(); ++i) {
      const PuzzleRules& rules = plan.config.puzzles[i];
      const std::optional<Scale>& scale = group.scales[i];
      if (!scale || !rules.bands.empty() || plan.marking_rule == first_rule) continue;
      if (!scale->has_top()) topless.insert(quote(rules.part));
      if (!(scale->reference.pace.disturbance + scale->built_in.pace.disturbance).empty())
        disturbed.insert(quote(rules.part));
    }
  }
  const auto note = [&](const std::string& sentence, const std::set<std::string>& parts) {
    if (!parts.empty())
      standings.notes.push_back(sentence + join({parts.begin(), parts.end()}, ", ") + ".");
  };
  note(
      fmt::format("No built-in engine was clearly faster than the reference, so 100 is set at {:g} "
                  "times the reference's speed, in: ",
                  std::exp2(Scale{}.span())),
      topless);
  note(
      "The machine stayed busy while the scale was timed, which may raise every mark. Once it is "
      "quiet, delete baselines/ and run the same command. This affects: ",
      disturbed);
}

void note_students(const Plan& plan, Standings& standings) {
  const auto note = [&](const std::string& sentence, const auto& applies) {
    Words names;
    for (const Standing& one : standings.submissions) {
      if (applies(one)) names.push_back(quote(one.name));
    }
    if (!names.empty()) standings.notes.push_back(sentence + join(names, ", ") + ".");
  };
  note(
      "The machine stayed busy while these were timed, so their marks may be too low; --regrade "
      "them once it is quiet: ",
      [](const Standing& one) {
        return std::ranges::any_of(one.jobs,
                                   [](const JobStanding& job) { return !job.disturbance.empty(); });
      });
  note(
      "The timing could move these totals by more than 2; a larger budget, in another --out, would "
      "steady them: ",
      [](const Standing& one) { return one.mark && one.uncertainty > 2; });
  note(
      "These have a job that was set aside or has no scale, and no total until you supply its "
      "mark or --regrade them: ",
      [](const Standing& one) {
        return !one.mark && std::ranges::any_of(one.jobs, [](const JobStanding& job) {
          return !job.verdict.empty() && !job.mark;
        });
      });
  for (std::size_t i = 0; i < plan.config.manual.size(); ++i) {
    note(fmt::format("These have no total until you supply their mark for {}: ",
                     quote(plan.config.manual[i].part)),
         [&](const Standing& one) { return !one.mark && !one.manual[i].mark; });
  }
}

}  // namespace

const Scale* Standings::scale(const JobStanding& job, std::size_t part) const {
  if (!job.group) return nullptr;
  const std::optional<Scale>& found = groups[*job.group].scales[part];
  return found ? &*found : nullptr;
}

Standings work_out_standings(const Plan& plan) {
  const SuppliedMarks supplied = read_supplied_marks(plan);
  Standings standings{.groups = {}, .submissions = {}, .notes = supplied.notes};
  for (const std::string& name : plan.names)
    standings.submissions.push_back(read_standing(plan, name, standings));
  for (std::size_t part = 0; part < plan.config.puzzles.size(); ++part) {
    if (plan.marking_rule == first_rule) mark_by_the_best(standings.submissions, part);
    rank_part(standings.submissions, part);
  }
  for (Standing& submission : standings.submissions) add_up(plan, supplied, submission);
  rank_class(plan, standings.submissions);
  note_scales(plan, standings);
  note_students(plan, standings);
  return standings;
}

std::string_view what_is_timed(const Plan& plan, std::string_view kind) {
  if (kind != "project") {
    return "the whole of each run of bin/execute_puzzle: starting, opening the device, building "
           "kernels, reading, solving and writing";
  }
  return plan.times_pipes()
             ? "the time from the first byte of each input to the last byte of its output, in a "
               "process that has already opened the device and built its kernels"
             : "each solve, from the input in host memory to the output in host memory, in a "
               "process that has already opened the device and built its kernels";
}

}  // namespace puzzler::grade
