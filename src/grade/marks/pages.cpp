// The instructor's report, and a feedback page for each submission.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "grade/machine/machine.hpp"
#include "grade/marks/html.hpp"
#include "grade/marks/results.hpp"

namespace puzzler::grade {
namespace {

using html::element;

constexpr std::size_t plotted_submissions = 7;

std::string scoring_note(const Plan& plan) {
  return element(
      "p", fmt::format("A score counts the inputs of growing size that were solved in {} and "
                       "accepted, times the square of the fraction of "
                       "outputs that were right. ≥ marks a ladder that ran out of inputs first.",
                       format_seconds(plan.config.budget_seconds)));
}

std::string link_to(const std::string& name) {
  return fmt::format(R"(<a href="feedback/{}.html">{}</a>)", slug(name), markup_text(name));
}

std::string job_feedback(const Plan& plan, const Json& job) {
  std::string text = fmt::format("<h2>{} {}</h2>\n", markup_text(plain(job["puzzle"])),
                                 html::badge(job["verdict"]));
  text += element(job["verdict"] == "correct" ? "p" : "pre", plain(job["message"]));
  if (!plain(job["hint"]).empty())
    text += fmt::format("<p class=\"notice\">{}</p>\n", markup_text(plain(job["hint"])));
  if (job["accepted"] > 0) {
    text += element("p", fmt::format("{} of {} outputs of {} were accepted, and the ladder's score "
                                     "was {:.2f}. It ran on {}.",
                                     plain(job["accepted"]), plain(job["tested"]),
                                     plain(job["engine"]), job["ladder_score"].get<double>(),
                                     machine_name(job["device"], job["host"])));
  }
  if (!plain(job["log"]).empty())
    text += element("p", "It printed:") + element("pre", plain(job["log"]));
  text += element("p", "To repeat it, in your folder and with puzzler's programs on PATH:") +
          element("pre", plain(job["repeat"]));
  return text + html::plot(plan, job["puzzle"], machine_name(job["device"], job["host"]),
                           {html::series_of("yours", job["times"])});
}

std::string feedback_page(const Plan& plan, const Standing& standing) {
  const Json results = submission_results(plan, standing);
  std::string page = html::page_start("Feedback for " + standing.name);
  if (!results["commit"].is_null()) page += element("p", "Commit " + plain(results["commit"]));
  page +=
      R"(<table><tr><th>Puzzle</th><th class="n">Score</th><th class="n">Mark</th><th class="n">Weight</th></tr>)";
  for (std::size_t i = 0; i < standing.jobs.size(); ++i) {
    const PuzzleRules& rules = plan.config.puzzles[i];
    page += fmt::format("<tr>{}{}<td class=\"n\">{}</td><td class=\"n\">{}</td></tr>\n",
                        element("td", rules.name), html::score_cell(standing.jobs[i]),
                        html::number(standing.jobs[i].mark), rules.weight);
  }
  page += fmt::format(R"(<tr><th>Total</th><td></td><th class="n">{}</th><td></td></tr></table>)",
                      html::number(standing.mark));
  page += scoring_note(plan);
  if (!results["kind"].is_null())
    page +=
        element("p", fmt::format("The clock covers {}.", what_is_timed(plain(results["kind"]))));
  for (const Json& job : results["jobs"]) page += job_feedback(plan, job);
  return page + html::page_end;
}

void write_leaderboard(File& file, const Plan& plan, const Standings& standings,
                       std::optional<std::size_t> group) {
  file.write(
      R"(<div class="table"><table><tr><th class="n">Rank</th><th>Submission</th><th class="n">Mark</th>)");
  for (const PuzzleRules& rules : plan.config.puzzles)
    file.write(fmt::format(R"(<th class="n">{}</th>)", markup_text(rules.name)));
  for (const Standing& standing : standings.submissions) {
    if (standing.group != group) continue;
    std::string row =
        fmt::format("</tr>\n<tr><td class=\"n\">{}</td><td>{}</td><td class=\"n\">{}</td>",
                    standing.rank ? std::to_string(*standing.rank) : "–", link_to(standing.name),
                    html::number(standing.mark));
    for (const JobStanding& job : standing.jobs) row += html::score_cell(job);
    file.write(row);
  }
  file.write("</tr></table></div>\n");
}

/// Of a large group, a few that are spread from the best to the worst.
std::string group_plot(const Plan& plan, const Standings& standings, std::size_t group,
                       std::size_t puzzle) {
  std::vector<const Standing*> scored;
  for (const Standing& standing : standings.submissions) {
    if (standing.jobs[puzzle].group == group && standing.jobs[puzzle].score > 0)
      scored.push_back(&standing);
  }
  std::sort(scored.begin(), scored.end(), [&](const Standing* a, const Standing* b) {
    return std::pair(a->jobs[puzzle].rank, a) < std::pair(b->jobs[puzzle].rank, b);
  });
  const std::size_t shown = std::min(scored.size(), plotted_submissions);
  const std::string& name = plan.config.puzzles[puzzle].name;
  std::vector<Series> series;
  for (std::size_t i = 0; i < shown; ++i) {
    const Standing& one = *scored[i == 0 ? 0 : i * (scored.size() - 1) / (shown - 1)];
    series.push_back(html::series_of(fmt::format("{}. {}", *one.jobs[puzzle].rank, one.name),
                                     load_record(plan.store.job_record(one.name, name))["times"]));
  }
  return html::plot(plan, name, standings.groups[group].machine, series);
}

void write_failures(File& file, const Plan& plan, const Standings& standings) {
  bool has_begun = false;
  for (const Standing& standing : standings.submissions) {
    const Json results = submission_results(plan, standing);
    Json previous;
    for (const Json& job : results["jobs"]) {
      // A failed build says the same for every puzzle.
      if (job["verdict"] == "correct" ||
          (results["kind"].is_null() && std::exchange(previous, job["message"]) == job["message"]))
        continue;
      if (!std::exchange(has_begun, true))
        file.write(
            R"(<h2>Failures</h2><div class="table"><table><tr><th>Submission</th><th>Puzzle</th><th>Verdict</th><th>Cause</th></tr>)");
      file.write(fmt::format(
          "<tr><td>{}</td>{}<td>{}</td><td>{}<br>{}</td></tr>\n", link_to(standing.name),
          fmt::format(R"(<td style="white-space: nowrap">{}</td>)",
                      results["kind"].is_null() ? "all" : markup_text(plain(job["puzzle"]))),
          html::badge(job["verdict"]), markup_text(shorten(plain(job["message"]), 200)),
          element("small", plain(job["hint"]))));
    }
  }
  if (has_begun) file.write("</table></div>\n");
}

void write_report(File& file, const Plan& plan, const Standings& standings) {
  file.write(html::page_start("Grading report"));
  if (standings.ungraded_jobs > 0) {
    file.write(
        fmt::format("<p class=\"notice\">This run is unfinished: {} jobs are ungraded, so marks "
                    "and ranks may change. "
                    "Run the same command again.</p>\n",
                    standings.ungraded_jobs));
  }
  if (!plan.confined)
    file.write(
        "<p class=\"notice\">Submissions ran without a sandbox, so they could have read or changed "
        "these results.</p>\n");
  file.write(scoring_note(plan));
  for (std::size_t group = 0; group < standings.groups.size(); ++group) {
    const auto& [kind, machine] = standings.groups[group];
    file.write(element("h2", kind == "project" ? "Projects" : "Course-style checkouts"));
    file.write(element(
        "p",
        fmt::format(
            "Run on {}. The clock covers {}.{}", machine, what_is_timed(kind),
            kind == "project" ? "" : " In the plots, .ref and .opt are timed as projects are.")));
    write_leaderboard(file, plan, standings, group);
    for (std::size_t puzzle = 0; puzzle < plan.config.puzzles.size(); ++puzzle)
      file.write(group_plot(plan, standings, group, puzzle));
  }
  if (!standings.submissions.back().group) {
    file.write(
        element("h2", "Not ranked") +
        element(
            "p",
            "These built nothing, are not graded yet, or ran on more than one kind of machine."));
    write_leaderboard(file, plan, standings, std::nullopt);
  }
  write_failures(file, plan, standings);
  file.write(html::page_end);
}

}  // namespace

void write_pages(const Plan& plan, const Standings& standings) {
  const fs::path folder = plan.store.folder() / "feedback";
  create_directories(folder);
  for (const Standing& standing : standings.submissions)
    replace_file(folder / (slug(standing.name) + ".html"), feedback_page(plan, standing));
  replace_file(plan.store.folder() / "report.html",
               [&](File& file) { write_report(file, plan, standings); });
}

}  // namespace puzzler::grade
