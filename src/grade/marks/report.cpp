// The instructor's page.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "grade/marks/html.hpp"
#include "grade/marks/results.hpp"
#include "grade/marks/working.hpp"
#include "grade/term/earlier.hpp"
#include "measure/measure.hpp"

namespace puzzler::grade {
namespace {

using Members = std::vector<const Standing*>;

constexpr std::size_t plotted_submissions = 7;
/// With any more parts, their headings are turned on end and the plots are folded away.
constexpr std::size_t uncrowded_parts = 4;
constexpr std::size_t unfolded_notes = 8;

std::string page_of(const Standing& one) { return fmt::format("feedback/{}.html", slug(one.name)); }

std::string median_figure(const std::vector<double>& marks) {
  return marks.empty() ? "" : figure(median(marks));
}

Json cell_of(const JobStanding& job) {
  const std::string verdict = job.verdict.empty() ? "ungraded" : job.verdict;
  return {{"verdict", verdict},
          {"mark", figure(job.mark, 0, 0)},
          {"sign", job.supplied.mark                               ? "* "
                   : verdict == "correct" || verdict == "ungraded" ? ""
                                                                   : "✗ "},
          {"detail", fmt::format("{}; score {}; mark {}", verdict, score_figure(job),
                                 figure(job.mark, job.mark_uncertainty))}};
}

Json row_of(const Plan& plan, const Standing& one) {
  Json cells = Json::array();
  for (const JobStanding& job : one.jobs) cells.push_back(cell_of(job));
  for (const Supplied& manual : one.manual) cells.push_back({{"mark", figure(manual.mark, 0, 0)}});
  Words remarks;
  if (one.lateness.penalty > 0) remarks.push_back(fmt::format("late, −{:g}", one.lateness.penalty));
  if (one.supplied.mark) remarks.push_back("total set by you, from " + figure(one.earned));
  if (std::ranges::any_of(one.jobs,
                          [](const JobStanding& job) { return !job.disturbance.empty(); }))
    remarks.emplace_back("timed on a busy machine");
  Json earlier = Json::array();
  for (const EarlierResult& result : earlier_results(plan.store, one.name))
    earlier.push_back({{"page", result.folder + "/feedback.html"}, {"mark", figure(result.mark)}});
  return {{"name", one.name},
          {"page", page_of(one)},
          {"total", figure(one.mark)},
          {"doubt", one.mark && one.uncertainty >= 0.05 ? figure(one.uncertainty) : ""},
          {"rank", one.rank ? std::to_string(*one.rank) : "–"},
          {"cells", cells},
          {"remarks", join(remarks, "; ")},
          {"earlier", earlier}};
}

Json table_of(const Plan& plan, const Members& members) {
  Json table{{"columns", Json::array()}, {"rows", Json::array()}, {"has_remarks", false}};
  for (const PuzzleRules& rules : plan.config.puzzles) table["columns"].push_back(rules.part);
  for (const ManualPart& manual : plan.config.manual) table["columns"].push_back(manual.part);
  table["is_crowded"] = table["columns"].size() > uncrowded_parts;
  for (const Standing* one : members) {
    const Json row = row_of(plan, *one);
    if (!plain(row["remarks"]).empty() || !row["earlier"].empty()) table["has_remarks"] = true;
    table["rows"].push_back(row);
  }
  return table;
}

Json scale_row(const PuzzleRules& rules, const std::optional<Scale>& scale, const Members& members,
               std::size_t part) {
  std::vector<double> marks;
  std::size_t correct = 0;
  for (const Standing* one : members) {
    if (one->jobs[part].mark) marks.push_back(*one->jobs[part].mark);
    if (one->jobs[part].verdict == "correct") ++correct;
  }
  Json row{{"part", rules.part},
           {"weight", fmt::format("{:g}", rules.weight)},
           {"part_median", median_figure(marks)},
           {"correct", fmt::format("{} of {}", correct, members.size())}};
  const auto score_of = [](const Baseline& end) {
    return (end.is_lower_bound ? "≥ " : "") +
           figure(end.ladder_score, end.pace.score_uncertainty, 2);
  };
  if (!scale || scale->reference.pace.speed == 0) return row;
  row["reference"] = score_of(scale->reference);
  if (scale->built_in_name.empty()) return row;
  row["built_in"] = score_of(scale->built_in);
  row["times"] = times_figure(scale->doublings(scale->built_in.pace));
  return row;
}

/// The same few are in every plot, so that each keeps its colour.
Members sample_of(Members members) {
  std::erase_if(members, [](const Standing* one) {
    return std::ranges::none_of(one->jobs, [](const JobStanding& job) { return job.score > 0; });
  });
  if (members.size() <= plotted_submissions) return members;
  Members sample;
  for (std::size_t i = 0; i < plotted_submissions; ++i)
    sample.push_back(members[i * (members.size() - 1) / (plotted_submissions - 1)]);
  return sample;
}

Json group_of(const Plan& plan, const Group& group, const Members& members) {
  Json values = table_of(plan, members);
  values["heading"] = group.kind == "project" ? "Projects" : "Course-style checkouts";
  values["about"] = fmt::format("These ran on {}. The clock covers {}.", group.machine,
                                what_is_timed(plan, group.kind));
  values["has_scales"] = true;
  const Members sample = sample_of(members);
  values["is_sampled"] = sample.size() == plotted_submissions && members.size() > sample.size();
  for (std::size_t part = 0; part < group.scales.size(); ++part) {
    const PuzzleRules& rules = plan.config.puzzles[part];
    const std::optional<Scale>& scale = group.scales[part];
    values["scales"].push_back(scale_row(rules, scale, members, part));
    std::vector<Series> series;
    for (const Standing* one : sample) {
      const fs::path record = plan.store.job_record(one->name, rules.part);
      series.push_back(html::series_of(shorten(one->name, 20),
                                       load<JobRecord>(record).value_or(JobRecord{}).pace));
    }
    const Json plot = html::plot(rules, scale ? &*scale : nullptr, series);
    if (!plot.is_null()) values["plots"].push_back(plot);
  }
  values["has_plots"] = values.contains("plots");
  return values;
}

Json groups_of(const Plan& plan, const Standings& standings) {
  std::vector<Members> members(standings.groups.size() + 1);
  for (const Standing& one : standings.submissions)
    members[one.group.value_or(standings.groups.size())].push_back(&one);
  Json groups = Json::array();
  for (std::size_t i = 0; i < standings.groups.size(); ++i) {
    if (!members[i].empty()) groups.push_back(group_of(plan, standings.groups[i], members[i]));
  }
  if (members.back().empty()) return groups;
  Json& rest = groups.emplace_back(table_of(plan, members.back()));
  rest["heading"] = "Not ranked";
  rest["about"] =
      "These built nothing, are not graded yet, or ran on more than one kind of machine.";
  return groups;
}

/// For a build, the compiler's first complaint says more than make's status.
std::string detail_of(const JobRecord& job) {
  if (job.diagnosis && !job.diagnosis->findings.empty())
    return text_of(job.diagnosis->findings.front());
  if (job.verdict != "build_failed") return job.hint;
  for (const std::string_view line : split(job.log, '\n')) {
    if (lower_case(line).find("error") != std::string::npos && !line.starts_with("make"))
      return std::string(line);
  }
  return job.hint;
}

Json failures_of(const Plan& plan, const Standings& standings) {
  Json failures = Json::array();
  for (const Standing& one : standings.submissions) {
    for (std::size_t i = 0; i < one.jobs.size(); ++i) {
      const JobStanding& job = one.jobs[i];
      if (job.verdict.empty() || job.verdict == "correct") continue;
      const std::string& part = plan.config.puzzles[i].part;
      const JobRecord record = load<JobRecord>(plan.store.job_record(one.name, part)).value();
      failures.push_back({{"name", one.name},
                          {"page", page_of(one)},
                          {"part", job.group ? part : "all"},
                          {"verdict", job.verdict},
                          {"cause", shorten(record.message, 160)},
                          {"detail", shorten(detail_of(record), 300)}});
      if (!job.group) break;  // A failed build says the same for every part.
    }
  }
  return failures;
}

}  // namespace

void write_report(const Plan& plan, const Standings& standings) {
  std::vector<double> marks;
  for (const Standing& one : standings.submissions) {
    if (one.mark) marks.push_back(*one.mark);
  }
  const Words& notes = plan.notes;
  const Json failures = failures_of(plan, standings);
  html::write_page(
      plan.store.folder() / "report.html", "report.html",
      {{"title", "Grading report"},
       {"students", standings.submissions.size()},
       {"marked", marks.size()},
       {"median", median_figure(marks)},
       {"budget", format_seconds(plan.config.budget_seconds)},
       {"is_first_rule", plan.marking_rule == first_rule},
       {"is_confined", plan.confined},
       {"ungraded", standings.ungraded_jobs == 0 ? Json() : Json(standings.ungraded_jobs)},
       {"notes", notes},
       {"note_count", notes.size()},
       {"has_notes", !notes.empty()},
       {"has_few_notes", notes.size() <= unfolded_notes},
       {"groups", groups_of(plan, standings)},
       {"failures", failures},
       {"has_failures", !failures.empty()}});
}

}  // namespace puzzler::grade
