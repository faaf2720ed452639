#include "grade/term/enrolment.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "grade/intake/build_help.hpp"
#include "grade/intake/built.hpp"
#include "grade/intake/fetch.hpp"
#include "grade/marks/standings.hpp"
#include "grade/term/deadline.hpp"
#include "grade/term/earlier.hpp"
#include "grade/term/naming.hpp"
#include "grade/term/students.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {
namespace {

std::string listed(const Words& names) {
  Words quoted;
  for (const std::string& name : names) quoted.push_back(quote(name));
  return join(quoted, ", ");
}

class Enrolment {
 public:
  Enrolment(Plan& plan, Class read) : plan_(plan), before_(plan), class_(std::move(read)) {
    name_submissions(plan_, class_.submissions);
    plan_.names.clear();
    for (const Submission& submission : class_.submissions) {
      plan_.names.push_back(submission.name);
      people_.push_back(known_as(submission.person, submission.name));
    }
    const std::set<std::string> present(plan_.names.begin(), plan_.names.end());
    for (const std::string& name : before_.names) {
      if (present.contains(name)) continue;
      plan_.names.push_back(name);
      people_.push_back(known_as(load_source(plan_.store, name).person, name));
    }
    people_ = as_in_results(std::move(people_));
  }

  void run(const Requests& requests) {
    const std::set<std::size_t> regraded = find(requests.regrade, "--regrade", true);
    const std::set<std::size_t> removed = find(requests.remove, "--remove", false);
    const std::vector<Dates> dates = dates_of(plan_, people_);
    const std::vector<std::optional<std::int64_t>> times = roster_times(dates);
    const Words names = std::exchange(plan_.names, {});
    Words absent;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (removed.contains(i)) {
        retire(names[i], "removed");
        plan_.note(quote(names[i]) + " is removed; the records are in earlier/.");
        continue;
      }
      if (regraded.contains(i)) retire(names[i], "regraded");
      plan_.names.push_back(names[i]);
      if (i >= class_.submissions.size()) absent.push_back(names[i]);
      update(names[i], i < class_.submissions.size() ? &class_.submissions[i] : nullptr, dates[i],
             times[i]);
    }
    summarise(absent);
  }

 private:
  /// Positions among the plan's names.
  std::set<std::size_t> find(const Words& typed, const char* flag, bool must_be_present) const {
    std::set<std::size_t> positions;
    for (const std::string& text : typed) {
      const auto exact = std::find(plan_.names.begin(), plan_.names.end(), text);
      const Match found = exact != plan_.names.end() ? Match{exact - plan_.names.begin()}
                                                     : match({{text}}, people_).front();
      if (!found.found && !must_be_present && !earlier_results(plan_.store, text).empty()) continue;
      if (!found.found) {
        fail(ErrorKind::usage, "{} {} fits {}; {}", flag, quote(text),
             found.is_ambiguous ? "more than one student" : "no student",
             found.is_ambiguous ? "give an id" : shorten(suggest(text, plan_.names), 400));
      }
      if ((*found.found < class_.submissions.size()) != must_be_present) {
        fail(ErrorKind::usage, "{} {} needs that student to be {} the class that you give", flag,
             quote(text), must_be_present ? "in" : "taken out of");
      }
      positions.insert(*found.found);
    }
    return positions;
  }

  /// They are read before anything is changed, and only if they matter.
  std::vector<std::optional<std::int64_t>> roster_times(const std::vector<Dates>& dates) const {
    std::vector<std::optional<std::int64_t>> times(dates.size());
    for (std::size_t i = 0; i < class_.submissions.size(); ++i) {
      const Submission& submission = class_.submissions[i];
      if (!dates[i].deadline || submission.submitted.empty()) continue;
      times[i] =
          parse_moment(submission.submitted, "the roster's time for " + quote(submission.name),
                       dates[i].deadline->offset)
              .unix_seconds;
    }
    return times;
  }

  /// Keeps the submission's result, if it has one, and clears the way for another.
  void retire(const std::string& name, const char* reason) {
    const Store& store = plan_.store;
    if (!marks_) {
      marks_.emplace();
      for (const Standing& standing : work_out_standings(before_).submissions)
        marks_->emplace(standing.name, standing.mark);
    }
    if (exists(store.build_record(name)) || std::string_view(reason) == "removed")
      put_by(store, name, reason, (*marks_)[name]);
    remove_tree(store.records(name));
  }

  SourceRecord refresh(const Submission& submission, const Dates& dates, bool& is_current) {
    const std::string& name = submission.name;
    std::optional<SourceRecord> record = load<SourceRecord>(plan_.store.source_record(name));
    if (record && record->problem.empty()) {
      const std::string change = change_since(plan_, submission, dates.cutoff, *record);
      is_current = change.empty();
      if (is_current) return *record;
      if (!class_.is_project) {
        plan_.note(fmt::format(
            "{} keeps the result of the copy that was taken, but {}. --regrade {} takes a new one.",
            quote(name), change, shell_word(name)));
        return *record;
      }
      retire(name, "regraded");
    }
    is_current = true;
    SourceRecord fetched = fetch(plan_, submission, dates.cutoff);
    if (!record || fetched.problem.empty() || fetched.problem != record->problem)
      remove_tree(plan_.store.records(name));
    return fetched;
  }

  /// A build that failed is tried again with new help. One that worked has marks, and stays.
  void follow_help(const std::string& name, SourceRecord& record) {
    const auto built = load<BuildRecord>(plan_.store.build_record(name));
    if (record.help == help_) return;
    if (built && (built->verdict.empty() || !exists(plan_.store.snapshot(name))))
      return built_otherwise_.push_back(name);
    if (built) {
      retire(name, "rebuilt");
      plan_.note(quote(name) + " is built again, since the config's help with builds has changed.");
    }
    record.help = help_;
  }

  void update(const std::string& name, const Submission* submission, const Dates& dates,
              std::optional<std::int64_t> roster_time) {
    const fs::path path = plan_.store.source_record(name);
    bool is_current = false;
    SourceRecord record = submission != nullptr ? refresh(*submission, dates, is_current)
                                                : load_source(plan_.store, name);
    if (submission != nullptr) record.person = submission->person;
    if (is_current) {
      record.is_flagged_late = submission->is_flagged_late;
      record.submitted = record.committed ? std::nullopt : roster_time;
    }
    if (dates.submitted) record.submitted = dates.submitted->unix_seconds;
    record.is_extended = dates.is_extended;
    record.deadline =
        dates.deadline ? format_moment(dates.deadline->unix_seconds, dates.deadline->offset) : "";
    if (record.problem.empty()) follow_help(name, record);
    if (!exists(path) || json_of(record) != json_of(load_source(plan_.store, name)))
      save(path, record);

    if (!record.problem.empty())
      plan_.note(fmt::format("{} is missing: {}", quote(name),
                             shorten(split(record.problem, '\n').front(), 300)));
    for (const std::string& note : record.notes)
      plan_.note(fmt::format("{}: {}.", quote(name), note));
    if (const Lateness late = lateness_of(plan_, name); late.days > 0) {
      plan_.note(fmt::format("{} is late. {}", quote(name), late.note));
    } else if (dates.deadline && record.problem.empty() && !record.submitted && !record.committed &&
               !record.person.system.starts_with("canvas")) {
      undated_.push_back(name);
    }
  }

  void summarise(const Words& absent) {
    for (const auto& [names, sentence] :
         {std::pair(&absent, "These are not in this class, and keep their results until --remove"),
          {&undated_, "These have no commit and no date, so they count as on time"},
          {&built_otherwise_,
           "These were built with other help than the config's, until --regrade"}}) {
      if (!names->empty()) plan_.note(fmt::format("{}: {}.", sentence, listed(*names)));
    }
  }

  Plan& plan_;
  const Plan before_;
  Class class_;
  /// One for each of the class's submissions, and then for each that earlier runs had.
  std::vector<Person> people_;
  const std::string help_ = fingerprint_of_help(plan_.config.term);
  std::optional<std::map<std::string, std::optional<double>>> marks_;
  Words undated_;
  Words built_otherwise_;
};

}  // namespace

void enrol(Plan& plan, Class read, const Requests& requests) {
  // Deleting a student's records removes the student, or if they are in the class, regrades them.
  std::erase_if(plan.names, [&](const std::string& name) {
    if (exists(plan.store.records(name))) return false;
    remove(plan.store.folder() / "feedback" / (slug(name) + ".html"));
    return true;
  });
  for (const std::string& note : read.notes) plan.note(note);
  Enrolment(plan, std::move(read)).run(requests);
}

}  // namespace puzzler::grade
