// marks.csv and gradebook.csv
#include <map>

#include "base/text.hpp"
#include "grade/term/deadline.hpp"
#include "grade/term/earlier.hpp"
#include "grade/term/handouts.hpp"
#include "grade/term/students.hpp"

namespace puzzler::grade {
namespace {

/// In the order of the class, and not of the marks.
std::vector<const Standing*> in_class_order(const Plan& plan, const Standings& standings) {
  std::map<std::string, const Standing*> by_name;
  for (const Standing& standing : standings.submissions) by_name[standing.name] = &standing;
  std::vector<const Standing*> ordered;
  ordered.reserve(plan.names.size());
  for (const std::string& name : plan.names) ordered.push_back(by_name.at(name));
  return ordered;
}

std::string numeral(std::optional<double> mark) { return mark ? fmt::format("{:.2f}", *mark) : ""; }

}  // namespace

void write_marks_table(const Plan& plan, const Standings& standings) {
  Words header{"submission", "id", "email", "login", "mark"};
  for (const PuzzleRules& rules : plan.config.puzzles) header.push_back(csv_cell(rules.part));
  for (const ManualPart& manual : plan.config.manual) header.push_back(csv_cell(manual.part));
  header.insert(header.end(), {"days_late", "late_penalty", "earlier_mark", "problems", "version"});
  replace_file(plan.store.folder() / "marks.csv", [&](File& file) {
    file.write(join(header, ",") + "\n");
    for (const Standing* standing : in_class_order(plan, standings)) {
      const Person person = load_source(plan.store, standing->name).person;
      Words cells{csv_cell(standing->name), csv_cell(person.id), csv_cell(person.email),
                  csv_cell(person.login), numeral(standing->mark)};
      Words problems;
      for (std::size_t i = 0; i < standing->jobs.size(); ++i) {
        const JobStanding& job = standing->jobs[i];
        cells.push_back(numeral(job.mark));
        if (job.verdict == "correct") continue;
        problems.push_back(plan.config.puzzles[i].part + ": " +
                           (job.verdict.empty() ? "ungraded" : job.verdict));
      }
      for (const Supplied& manual : standing->manual) cells.push_back(numeral(manual.mark));
      const Lateness late = lateness_of(plan, standing->name);
      const std::vector<EarlierResult> earlier = earlier_results(plan.store, standing->name);
      cells.insert(cells.end(), {fmt::format("{:g}", late.days), numeral(late.penalty),
                                 earlier.empty() ? "" : numeral(earlier.back().mark),
                                 csv_cell(join(problems, "; ")), "1"});
      file.write(join(cells, ",") + "\n");
    }
  });
}

void write_gradebook(Plan& plan, const Standings& standings, const Gradebook& gradebook) {
  const std::vector<Person> people = people_of(plan);
  std::vector<Marked> marked;
  for (const Standing* standing : in_class_order(plan, standings))
    marked.push_back({standing->name, people[marked.size()], standing->mark});
  const Gradebook::Filled filled = gradebook.fill(marked);
  replace_file(plan.store.folder() / "gradebook.csv", filled.text);
  plan.note(fmt::format("gradebook.csv has a mark for {} of its {} students in {}.",
                        filled.marks_written, gradebook.people().size(), gradebook.describe()));
  for (const std::string& note : filled.notes) plan.note(note);
}

}  // namespace puzzler::grade
