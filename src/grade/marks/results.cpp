#include "grade/marks/results.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/text.hpp"
#include "grade/intake/built.hpp"
#include "grade/term/earlier.hpp"
#include "puzzler/version.hpp"

namespace puzzler::grade {
namespace {

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json describe_scale(const PuzzleRules& rules, const Group& group, const Scale& scale) {
  const bool has_built_in = !scale.built_in_name.empty();
  return {{"part", rules.part},
          {"kind", group.kind},
          {"machine", group.machine},
          {"reference_score", scale.reference.ladder_score},
          {"built_in", has_built_in ? Json(scale.built_in_name) : Json()},
          {"built_in_score", has_built_in ? Json(scale.built_in.ladder_score) : Json()},
          {"doublings", scale.span()}};
}

Json describe_run(const Plan& plan, const Standings& standings) {
  Json puzzles = Json::array();
  Json scales = Json::array();
  for (const PuzzleRules& rules : plan.config.puzzles) {
    for (const Group& group : standings.groups) {
      const std::optional<Scale>& scale = group.scales[puzzles.size()];
      if (scale && plan.marking_rule != first_rule)
        scales.push_back(describe_scale(rules, group, *scale));
    }
    Json bands = rules.bands;
    for (const RelativeBand& band : rules.relative_bands) bands.push_back({band.text, band.mark});
    puzzles.push_back({{"puzzle", rules.name},
                       {"weight", rules.weight},
                       {"bands", bands},
                       {"part", rules.part},
                       {"timed", rules.is_timed}});
  }
  return {
      {"format", "puzzler.grades"},
      {"version", 1},
      {"puzzler", version},
      {"marking_rule", plan.marking_rule},
      {"budget_seconds", plan.config.budget_seconds},
      {"sandbox", plan.confined},
      {"ungraded_jobs", standings.ungraded_jobs},
      {"timed",
       {{"project", what_is_timed(plan, "project")}, {"course", what_is_timed(plan, "course")}}},
      {"puzzles", puzzles},
      {"scales", scales}};
}

Json job_results(const Plan& plan, const Standings& standings, const Standing& standing,
                 std::size_t part, const JobRecord& record) {
  const JobStanding& job = standing.jobs[part];
  const Scale* const scale = standings.scale(job, part);
  const bool has_speed = scale != nullptr && scale->reference.pace.speed > 0 && record.accepted > 0;
  Json results = json_of(record);
  results.update({{"part", plan.config.puzzles[part].part},
                  {"score", or_null(job.score)},
                  {"mark", or_null(job.mark)},
                  {"rank", or_null(job.rank)},
                  {"score_uncertainty", job.score_uncertainty},
                  {"mark_uncertainty", job.mark_uncertainty},
                  {"speed_up", has_speed ? Json(std::exp2(scale->doublings(record.pace))) : Json()},
                  {"earned_mark", or_null(job.earned)},
                  {"comment", job.supplied.comment}});
  return results;
}

/// A submission's part of results.json: its records, with its scores, marks and ranks.
Json submission_results(const Plan& plan, const Standings& standings, const Standing& standing) {
  const Store& store = plan.store;
  const SourceRecord source = load_source(store, standing.name);
  const Json built =
      json_of(load<BuildRecord>(store.build_record(standing.name)).value_or(BuildRecord{}));
  Json jobs = Json::array();
  for (std::size_t i = 0; i < standing.jobs.size(); ++i) {
    const fs::path path = store.job_record(standing.name, plan.config.puzzles[i].part);
    if (!standing.jobs[i].verdict.empty())
      jobs.push_back(job_results(plan, standings, standing, i, load<JobRecord>(path).value()));
  }
  Json manual = Json::array();
  for (std::size_t i = 0; i < standing.manual.size(); ++i) {
    manual.push_back({{"part", plan.config.manual[i].part},
                      {"weight", plan.config.manual[i].weight},
                      {"mark", or_null(standing.manual[i].mark)},
                      {"comment", standing.manual[i].comment}});
  }
  Json earlier = Json::array();
  for (const EarlierResult& result : earlier_results(store, standing.name))
    earlier.push_back(json_of(result));
  return {{"submission", standing.name},
          {"id", source.person.id},
          {"email", source.person.email},
          {"login", source.person.login},
          {"source", source.source},
          {"branch", source.branch},
          {"commit", built["commit"]},
          {"kind", built["kind"]},
          {"total_mark", or_null(standing.mark)},
          {"total_rank", or_null(standing.rank)},
          {"total_uncertainty", standing.uncertainty},
          {"earned_total", or_null(standing.earned)},
          {"days_late", standing.lateness.days},
          {"penalty", standing.lateness.penalty},
          {"total_comment", standing.supplied.comment},
          {"feedback", fmt::format("feedback/{}.html", slug(standing.name))},
          {"jobs", jobs},
          {"manual", manual},
          {"earlier", earlier}};
}

void write_json(File& file, const Plan& plan, const Standings& standings) {
  std::string head = to_text(describe_run(plan, standings));
  head.pop_back();  // The submissions follow one at a time, and then the brace.
  file.write(head + R"(,"submissions":[)");
  const char* separator = "\n";
  for (const Standing& standing : standings.submissions)
    file.write(std::exchange(separator, ",\n") +
               to_text(submission_results(plan, standings, standing)));
  file.write("\n]}\n");
}

void write_csv(File& file, const Plan& plan, const Standings& standings) {
  Words columns{"submission", "puzzle",     "verdict",     "score",        "mark",
                "rank",       "total_mark", "total_rank",  "kind",         "commit",
                "engine",     "device",     "host",        "ladder_score", "tested",
                "accepted",   "ended_by",   "lower_bound", "set_aside",    "largest_n",
                "seconds",    "message",    "hint",        "repeat",       "version"};
  // A folder of the first release keeps its table as it was.
  if (plan.marking_rule != first_rule) {
    columns.insert(columns.end(), {"part", "id", "email", "score_uncertainty", "mark_uncertainty",
                                   "speed_up", "climbs", "disturbance", "earned_mark"});
  }
  file.write(join(columns, ",") + "\n");
  for (const Standing& standing : standings.submissions) {
    Json row = submission_results(plan, standings, standing);
    row["version"] = 1;
    const Json jobs = row["jobs"];
    for (const Json& job : jobs) {
      row.update(job);
      Words cells;
      for (const std::string& column : columns) {
        const Json& value = row[column];
        // A row stays on one line, for the tools that count on that.
        cells.push_back(csv_cell(value.is_number_float()
                                     ? Json(std::round(value.get<double>() * 1e6) / 1e6)
                                 : value.is_string() ? Json(replace_all(plain(value), "\n", " "))
                                                     : value));
      }
      file.write(join(cells, ",") + "\n");
    }
  }
}

}  // namespace

void write_tables(const Plan& plan, const Standings& standings) {
  replace_file(plan.store.folder() / "results.json",
               [&](File& file) { write_json(file, plan, standings); });
  replace_file(plan.store.folder() / "results.csv",
               [&](File& file) { write_csv(file, plan, standings); });
}

}  // namespace puzzler::grade
