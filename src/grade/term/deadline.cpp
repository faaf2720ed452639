#include "grade/term/deadline.hpp"

#include <cmath>

#include "base/text.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {
namespace {

Lateness late_by(double seconds, const std::optional<LateRule>& rule, const std::string& account) {
  const double days = std::ceil(seconds / day_seconds);
  if (!rule) return {days, 0, account + " No penalty is set."};
  if (seconds > rule->days * day_seconds) {
    return {days, 100,
            fmt::format("{} Work that is over {:g} days late earns nothing.", account, rule->days)};
  }
  const double penalty = std::min(100.0, days * rule->marks_per_day);
  return {days, penalty,
          fmt::format("{} At {:g} marks for each day begun, that costs {:g}.", account,
                      rule->marks_per_day, penalty)};
}

}  // namespace

std::vector<Dates> dates_of(Plan& plan, const std::vector<Person>& people) {
  const TermRules& rules = plan.config.term;
  if (plan.deadline().empty()) {
    if (!rules.extensions.empty())
      fail(ErrorKind::usage, "the config has extensions, so it needs a deadline, or --deadline");
    if (rules.late)
      plan.note("There is a late penalty but no deadline, so only Canvas's LATE can bring it on.");
    return std::vector<Dates>(people.size());
  }
  const Moment deadline = parse_moment(plan.deadline(), "--deadline");
  plan.note(fmt::format(
      "The deadline is {}{}. A commit's date is the student's word: git lets anyone set it.",
      format_moment(deadline.unix_seconds, deadline.offset),
      deadline.offset ? "" : ", by this machine's time zone"));

  std::vector<Dates> dates(people.size(), {deadline});
  std::vector<Extension> extensions;
  Words notes;
  if (!rules.extensions.empty()) extensions = read_extensions(rules.extensions, deadline, notes);
  for (const std::string& note : notes) plan.note(note);
  std::vector<Person> sought;
  sought.reserve(extensions.size());
  for (const Extension& extension : extensions) sought.push_back(extension.person);
  const std::vector<Match> matches = match(sought, people);
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const Extension& extension = extensions[i];
    if (!matches[i].found) {
      plan.note(fmt::format("The extension for {}, in {}, is not applied: {}.",
                            quote(extension.person.label()), extension.where,
                            matches[i].is_ambiguous
                                ? "it fits several students, or another row fits the same one"
                                : "it fits no student"));
      continue;
    }
    dates[*matches[i].found] = {extension.deadline.value_or(deadline),
                                extension.deadline.has_value(), std::nullopt, extension.submitted};
  }
  const std::int64_t grace = rules.late ? std::llround(rules.late->days * day_seconds) : 0;
  for (Dates& own : dates) own.cutoff = own.deadline->unix_seconds + grace;
  return dates;
}

Lateness lateness_of(const Plan& plan, const std::string& name) {
  const SourceRecord source = load_source(plan.store, name);
  const std::optional<LateRule>& rule = plan.config.term.late;
  const std::optional<std::int64_t> handed = source.submitted ? source.submitted : source.committed;
  if (source.is_flagged_late && !source.is_extended && (source.deadline.empty() || !handed))
    return late_by(1, rule,
                   "Canvas says that it was late, but not how late, so one day is counted.");
  if (source.deadline.empty() || !source.problem.empty()) return {};

  const Moment deadline = parse_moment(source.deadline, "the recorded deadline");
  const std::string due =
      fmt::format("The {}deadline was {}.", source.is_extended ? "extended " : "", source.deadline);
  if (!handed) return {0, 0, due + " The submission has no date, so it counts as on time."};
  const std::string account = fmt::format(
      source.submitted ? fmt::runtime("{} It was handed in at {}.")
                       : fmt::runtime("{} Its commit is dated {}, which is the student's word."),
      due, format_moment(*handed, deadline.offset));
  if (*handed <= deadline.unix_seconds) return {0, 0, account};
  const double seconds = static_cast<double>(*handed) - deadline.unix_seconds;
  const double days = std::ceil(seconds / day_seconds);
  return late_by(seconds, rule,
                 fmt::format("{} That is {:g} day{} late.", account, days, days == 1 ? "" : "s"));
}

}  // namespace puzzler::grade
