#include "grade/term/naming.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "grade/intake/source.hpp"

namespace puzzler::grade {
namespace {

bool differ(const std::string& one, const std::string& other) {
  return !one.empty() && !other.empty() && one != other;
}

/// For a record with the submission's name. `is_shared` if someone else in the class has it too.
bool is_same_student(const SourceRecord& record, const Submission& submission, bool is_shared) {
  const Person& then = record.person;
  const Person& now = submission.person;
  if (then.label() == now.label()) return true;
  if (then.system == now.system && differ(then.id, now.id))  // It may have been corrected.
    return !is_shared && submission.pieces.empty() && record.source == submission.source;
  if (is_shared) return then.label() == then.name && record.source == submission.source;
  return !differ(then.email, now.email) || record.source == submission.source ||
         (!now.id.empty() && then.id == now.id);
}

/// As it will be read back from a record.
std::string storable(const std::string& text) { return plain(Json::parse(to_text(text))); }

}  // namespace

void name_submissions(const Plan& plan, std::vector<Submission>& submissions) {
  std::map<std::string, SourceRecord> unclaimed;
  std::multimap<std::string, std::string> by_name;
  std::map<std::pair<std::string, std::string>, std::string> by_id;
  for (const std::string& name : plan.names) {
    const Person& person = (unclaimed[name] = load_source(plan.store, name)).person;
    by_name.emplace(person.name, name);
    if (person.system == "canvas") by_id[{person.system, person.id}] = name;
    if (person.system.empty() && !person.id.empty())
      by_id[{unclaimed[name].source, person.id}] = name;
  }
  std::map<std::string, int> holders;
  for (Submission& submission : submissions)
    ++holders[submission.person.name = storable(submission.person.name)];

  std::set<std::string> taken(plan.names.begin(), plan.names.end());
  for (Submission& submission : submissions) {
    const Person& person = submission.person;
    const bool is_shared = holders[person.name] > 1;
    // A roster's name may have been corrected; but so may its id, so the source must agree too.
    Words known{by_id[{person.system.empty() ? submission.source : person.system, person.id}]};
    for (auto [item, end] = by_name.equal_range(person.name); item != end; ++item) {
      const auto record = unclaimed.find(item->second);
      if (record != unclaimed.end() && is_same_student(record->second, submission, is_shared))
        known.push_back(item->second);
    }
    // The first release called a folder of Moodle's by its whole name.
    for (const Piece& piece : submission.pieces) {
      if (person.system == "moodle") known.push_back(piece.path);
    }
    const auto found = std::find_if(known.begin(), known.end(), [&](const std::string& name) {
      return unclaimed.erase(name) > 0;
    });
    if (found != known.end()) {
      submission.name = *found;
      continue;
    }
    const std::string name =
        is_shared || taken.contains(person.name) ? storable(person.label()) : person.name;
    submission.name = name;
    for (int number = 2; !taken.insert(submission.name).second; ++number)
      submission.name = fmt::format("{} ({})", name, number);
  }
}

}  // namespace puzzler::grade
