// A page for each student, which names no other.
#include <fmt/core.h>

#include "grade/intake/built.hpp"
#include "grade/marks/html.hpp"
#include "grade/marks/results.hpp"
#include "grade/marks/working.hpp"
#include "grade/term/earlier.hpp"

namespace puzzler::grade {
namespace {

Json part_row(const std::string& part, double weight, const std::string& mark,
              const Supplied& supplied) {
  return {{"part", part},
          {"anchor", slug(part)},
          {"weight", fmt::format("{:g}", weight)},
          {"mark", mark},
          {"part_comment", supplied.comment}};
}

Json evidence_of(const JobRecord& job) {
  Json values{{"engine", job.engine},
              {job.verdict == "correct" ? "success" : "failure", job.message},
              {"hint", job.hint},
              {"log", job.log},
              {"repeat", job.repeat}};
  if (!job.diagnosis) return values;
  Words findings;
  for (const Finding& finding : job.diagnosis->findings) findings.push_back(text_of(finding));
  values["sanitizer"] = {{"findings", findings},
                         {"failed_calls", job.diagnosis->failed_calls},
                         {"coverage", job.diagnosis->coverage}};
  return values;
}

Json parts_of(const Plan& plan, const Standings& standings, const Standing& standing) {
  Json parts = Json::array();
  std::string unbuilt;  // A failed build says the same for every part.
  for (std::size_t i = 0; i < standing.jobs.size(); ++i) {
    const PuzzleRules& rules = plan.config.puzzles[i];
    const JobStanding& job = standing.jobs[i];
    Json& part = parts.emplace_back(
        part_row(rules.part, rules.weight, figure(job.mark, job.mark_uncertainty), job.supplied));
    part["verdict"] = job.verdict.empty() ? "ungraded" : job.verdict;
    if (job.verdict.empty()) continue;
    if (rules.is_timed) part["score"] = score_figure(job);
    const JobRecord record =
        load<JobRecord>(plan.store.job_record(standing.name, rules.part)).value();
    if (job.group || unbuilt.empty()) {
      part.update(evidence_of(record));
      if (!job.group) unbuilt = rules.part;
    } else {
      part["same_as"] = unbuilt;
    }
    part["steps"] = working(plan, standings, standing, i, record);
    part["has_steps"] = !part.contains("same_as") || job.supplied.mark;
    part["plot"] =
        html::plot(rules, standings.scale(job, i), {html::series_of("yours", record.pace)});
  }
  for (std::size_t i = 0; i < standing.manual.size(); ++i) {
    const ManualPart& manual = plan.config.manual[i];
    const std::optional<double>& mark = standing.manual[i].mark;
    Json& part =
        parts.emplace_back(part_row(manual.part, manual.weight, figure(mark), standing.manual[i]));
    part["has_steps"] = true;
    part["steps"] = Words{mark ? fmt::format("The instructor gave it {:g} out of {:g}.",
                                             *mark * manual.out_of / 100, manual.out_of)
                               : "The instructor has not marked it yet."};
  }
  return parts;
}

Json page_for(const Plan& plan, const Standings& standings, const Standing& standing) {
  const BuildRecord built =
      load<BuildRecord>(plan.store.build_record(standing.name)).value_or(BuildRecord{});
  Json page{{"title", "Feedback for " + standing.name},
            {"total", figure(standing.mark, standing.uncertainty)},
            {"total_steps", total_working(standing)},
            {"comment", standing.supplied.comment},
            {"commit", built.commit},
            {"parts", parts_of(plan, standings, standing)}};
  if (!built.kind.empty()) {
    page["machine"] =
        standing.group ? standings.groups[*standing.group].machine : "more than one machine";
    page["clock"] = what_is_timed(plan, built.kind);
  }
  for (const EarlierResult& result : earlier_results(plan.store, standing.name)) {
    page["earlier"].push_back(
        {{"reason", result.reason}, {"when", result.when}, {"mark", figure(result.mark)}});
  }
  return page;
}

}  // namespace

void write_feedback(const Plan& plan, const Standings& standings) {
  const fs::path folder = plan.store.folder() / "feedback";
  create_directories(folder);
  for (const Standing& standing : standings.submissions) {
    html::write_page(folder / (slug(standing.name) + ".html"), "feedback.html",
                     page_for(plan, standings, standing));
  }
}

}  // namespace puzzler::grade
