#include "grade/marks/results.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/text.hpp"
#include "puzzler/version.hpp"

namespace puzzler::grade {
namespace {

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json describe_run(const Plan& plan, const Standings& standings) {
  Json puzzles = Json::array();
  for (const PuzzleRules& rules : plan.config.puzzles)
    puzzles.push_back({{"puzzle", rules.name}, {"weight", rules.weight}, {"bands", rules.bands}});
  return {{"format", "puzzler.grades"},
          {"version", 1},
          {"puzzler", version},
          {"budget_seconds", plan.config.budget_seconds},
          {"sandbox", plan.confined},
          {"ungraded_jobs", standings.ungraded_jobs},
          {"timed", {{"project", what_is_timed("project")}, {"course", what_is_timed("course")}}},
          {"puzzles", puzzles}};
}

void write_json(File& file, const Plan& plan, const Standings& standings) {
  std::string head = to_text(describe_run(plan, standings));
  head.pop_back();  // The submissions follow one at a time, and then the brace.
  file.write(head + R"(,"submissions":[)");
  const char* separator = "\n";
  for (const Standing& standing : standings.submissions)
    file.write(std::exchange(separator, ",\n") + to_text(submission_results(plan, standing)));
  file.write("\n]}\n");
}

void write_csv(File& file, const Plan& plan, const Standings& standings) {
  const Words columns{"submission", "puzzle",     "verdict",     "score",        "mark",
                      "rank",       "total_mark", "total_rank",  "kind",         "commit",
                      "engine",     "device",     "host",        "ladder_score", "tested",
                      "accepted",   "ended_by",   "lower_bound", "set_aside",    "largest_n",
                      "seconds",    "message",    "hint",        "repeat",       "version"};
  file.write(join(columns, ",") + "\n");
  for (const Standing& standing : standings.submissions) {
    Json row = submission_results(plan, standing);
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

Json submission_results(const Plan& plan, const Standing& standing) {
  const Store& store = plan.store;
  Json source = load_record(store.source_record(standing.name));
  Json built = load_record(store.build_record(standing.name));
  Json jobs = Json::array();
  for (std::size_t i = 0; i < standing.jobs.size(); ++i) {
    const JobStanding& job = standing.jobs[i];
    if (job.verdict.empty()) continue;
    jobs.push_back(load_record(store.job_record(standing.name, plan.config.puzzles[i].name)));
    jobs.back().update(
        {{"score", or_null(job.score)}, {"mark", or_null(job.mark)}, {"rank", or_null(job.rank)}});
  }
  return {{"submission", standing.name},
          {"source", source["source"]},
          {"branch", source["branch"]},
          {"commit", built["commit"]},
          {"kind", built["kind"]},
          {"total_mark", or_null(standing.mark)},
          {"total_rank", or_null(standing.rank)},
          {"feedback", fmt::format("feedback/{}.html", slug(standing.name))},
          {"jobs", jobs}};
}

void write_tables(const Plan& plan, const Standings& standings) {
  replace_file(plan.store.folder() / "results.json",
               [&](File& file) { write_json(file, plan, standings); });
  replace_file(plan.store.folder() / "results.csv",
               [&](File& file) { write_csv(file, plan, standings); });
}

}  // namespace puzzler::grade
