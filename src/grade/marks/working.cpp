#include "grade/marks/working.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/text.hpp"

namespace puzzler::grade {
namespace {

std::string ladder_figure(double score, bool is_lower_bound, const Pace& pace) {
  return (is_lower_bound ? "at least " : "") + figure(score, pace.score_uncertainty, 2);
}

std::string ladder_step(const Plan& plan, const JobRecord& job) {
  const std::string ending = job.ended_by == "memory"     ? ", since memory then ran out"
                             : job.ended_by == "failures" ? ", since the fifth failure ended it"
                             : job.is_lower_bound         ? ", since the inputs ran out first"
                                                          : "";
  return fmt::format(
      "The ladder's score counts the inputs of growing size that are solved in {}. Yours is "
      "{}{}.{}",
      format_seconds(plan.config.budget_seconds),
      ladder_figure(job.ladder_score, job.is_lower_bound, job.pace), ending,
      job.pace.climbs > 1 ? fmt::format(" That is from the fastest of {} climbs.", job.pace.climbs)
                          : "");
}

std::string bands_step(const Words& places, const Points& points, double place) {
  Words bands;
  for (std::size_t i = 0; i < points.size(); ++i)
    bands.push_back(fmt::format("{:g} for {}", points[i].second, places[i]));
  return fmt::format("The bands give {}, with straight lines between and 0 below. That makes {}.",
                     join(bands, ", "), figure(mark_in_bands(points, place)));
}

Words scale_steps(const PuzzleRules& rules, const Scale& scale, const JobRecord& job) {
  const auto score_of = [](const Baseline& end) {
    return ladder_figure(end.ladder_score, end.is_lower_bound, end.pace);
  };
  const double doublings = scale.doublings(job.pace);
  Words steps{
      fmt::format(
          "On the same machine and by the same clock, the reference scored {}{}.",
          score_of(scale.reference),
          scale.built_in_name.empty()
              ? ""
              : fmt::format(", and {} scored {}", scale.built_in_name, score_of(scale.built_in))),
      fmt::format("Larger inputs hold more work. By the work done in a second, you were {} times "
                  "as fast as the reference, which is {:.2f} doublings. {} {} times as fast, which "
                  "is {:.2f}.",
                  times_figure(doublings), doublings,
                  scale.has_top() ? scale.built_in_name + " was"
                                  : "No built-in engine was clearly faster, so the top is set at",
                  times_figure(scale.span()), scale.span())};
  const Points points = scale.points(rules);
  if (rules.relative_bands.empty()) {
    steps.push_back(fmt::format(
        "Each doubling earns 100 ÷ {:.2f} = {:.1f} marks, from 0 up to 100. That makes {}.",
        scale.span(), 100 / scale.span(), figure(mark_in_bands(points, doublings))));
    return steps;
  }
  Words places;
  for (std::size_t i = 0; i < points.size(); ++i)
    places.push_back(
        fmt::format("{} ({:.2f} doublings)", rules.relative_bands[i].text, points[i].first));
  steps.push_back(bands_step(places, points, doublings));
  return steps;
}

Words earning(const Plan& plan, const PuzzleRules& rules, const Scale* scale,
              const JobRecord& job) {
  if (job.is_set_aside) return {"It was set aside, so the instructor decides its mark."};
  if (job.is_guess) {
    return {
        "This puzzle's answer can be guessed: the same one fitted more than one input, or was "
        "given for several. So a wrong answer costs the whole mark."};
  }
  if (job.accepted == 0) return {"No output was accepted, so it earns 0."};
  if (!rules.is_timed) return {"This part is not timed. Right answers earn 100."};
  Words steps{ladder_step(plan, job)};
  if (!rules.bands.empty()) {
    Words places;
    for (const auto& [score, mark] : rules.bands)
      places.push_back(fmt::format("a score of {:g}", score));
    steps.push_back(bands_step(places, rules.bands, job.ladder_score));
  } else if (plan.marking_rule == first_rule) {
    steps.emplace_back("The mark is the score as a percentage of the best in the class.");
  } else if (scale != nullptr) {
    for (const std::string& step : scale_steps(rules, *scale, job)) steps.push_back(step);
  }
  return steps;
}

std::string indented(std::string_view text) {
  std::string shown = "  " + replace_all(trim(text), "\n", "\n  ") + "\n";
  // A submission's words must not drive the terminal.
  std::erase_if(shown,
                [](unsigned char c) { return std::iscntrl(c) != 0 && std::isspace(c) == 0; });
  return shown;
}

std::string explain_job(const Plan& plan, const Standings& standings, const Standing& standing,
                        std::size_t part) {
  const PuzzleRules& rules = plan.config.puzzles[part];
  const std::optional<JobRecord> job =
      load<JobRecord>(plan.store.job_record(standing.name, rules.part));
  if (!job) return rules.part + ": not graded\n";
  const JobStanding& marked = standing.jobs[part];
  std::string text =
      fmt::format("{}: {}, mark {}\n{}", rules.part, job->verdict,
                  figure(marked.mark, marked.mark_uncertainty), indented(job->message));
  if (!job->log.empty()) text += indented("It printed:\n" + indented(job->log));
  if (job->diagnosis) {
    for (const Finding& finding : job->diagnosis->findings) text += indented(text_of(finding));
    if (!job->diagnosis->failed_calls.empty()) text += indented(job->diagnosis->failed_calls);
  }
  if (!job->hint.empty()) text += indented(job->hint);
  for (const std::string& step : working(plan, standings, standing, part, *job))
    text += indented(step);
  if (job->verdict != "correct") text += indented("To repeat it: " + job->repeat);
  return text;
}

}  // namespace

std::string figure(const std::optional<double>& value, double uncertainty, int decimals) {
  if (!value) return "–";
  std::string text = fmt::format("{:.{}f}", *value, decimals);
  if (uncertainty >= 0.5 * std::pow(10, -decimals))
    text += fmt::format(" ± {:.{}f}", uncertainty, decimals);
  return text;
}

std::string score_figure(const JobStanding& job) {
  return (job.lower_bound && job.score > 0 ? "≥ " : "") +
         figure(job.score, job.score_uncertainty, 2);
}

std::string times_figure(double doublings) {
  const double times = std::exp2(doublings);
  return times >= 1000 ? fmt::format("{:.0f}", times) : fmt::format("{:.3g}", times);
}

Words working(const Plan& plan, const Standings& standings, const Standing& standing,
              std::size_t part, const JobRecord& record) {
  const JobStanding& job = standing.jobs[part];
  Words steps = earning(plan, plan.config.puzzles[part], standings.scale(job, part), record);
  if (record.credit() > 0 && record.credit() < 1) {
    steps.push_back(fmt::format(
        "Only {0} of {1} outputs were accepted, so the score and the mark are multiplied by "
        "({0}/{1})² = {2:.3f}. That makes the mark {3}.",
        record.accepted, record.tested, record.credit(), figure(job.earned)));
  }
  if (!job.disturbance.empty()) {
    steps.push_back(fmt::format("The machine was {} while this was timed, so the score may be low.",
                                job.disturbance));
  }
  if (job.supplied.mark)
    steps.push_back(fmt::format("The instructor has set this mark to {}.", figure(job.mark)));
  return steps;
}

Words total_working(const Standing& standing) {
  Words steps;
  if (!standing.mark) {
    steps.emplace_back("There is no total until every part has a mark.");
  } else if (standing.earned && standing.jobs.size() + standing.manual.size() > 1) {
    steps.push_back(fmt::format("The weighted mean of the parts is {}.", figure(standing.earned)));
  }
  if (!standing.lateness.note.empty()) steps.push_back(standing.lateness.note);
  if (standing.supplied.mark)
    steps.push_back(fmt::format("The instructor has set the total to {}.", figure(standing.mark)));
  return steps;
}

std::string text_of(const Finding& finding) {
  const std::string place = finding.line ? fmt::format("{}:{}: ", finding.file, *finding.line) : "";
  return fmt::format("{}{}: {}", place, finding.kind, finding.message);
}

std::string explain(const Plan& plan, const Standings& standings, const Standing& standing) {
  std::string text;
  for (std::size_t part = 0; part < standing.jobs.size(); ++part)
    text += explain_job(plan, standings, standing, part) + "\n";
  for (const std::string& step : total_working(standing)) text += step + "\n";
  return text + fmt::format("Mark: {} out of 100\n", figure(standing.mark, standing.uncertainty));
}

}  // namespace puzzler::grade
