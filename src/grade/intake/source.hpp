// Whose a submission is, where it came from, and when.
#pragma once

#include "base/process.hpp"
#include "grade/people/person.hpp"
#include "grade/records.hpp"
#include "grade/store.hpp"

namespace puzzler::grade {

struct SourceRecord {
  std::string source{};
  std::string branch{};
  /// Why there is no copy; or "".
  std::string problem{};
  Person person{};
  /// Of the files that were copied, or the commit that the branch was at.
  std::string fingerprint{};
  /// The commit that was cloned, its date, and the latest date that would have been taken.
  std::string commit{};
  std::optional<std::int64_t> committed{};
  std::optional<std::int64_t> cutoff{};
  /// When the instructor or the roster says that it was handed in.
  std::optional<std::int64_t> submitted{};
  bool is_flagged_late = false;
  /// This student's own, with its zone; "" if there is none.
  std::string deadline{};
  bool is_extended = false;
  /// The fingerprint of the help that it is built with.
  std::string help{};
  /// What the instructor should know about the copy, as clauses.
  Words notes{};

  void fields(RecordFields& field) {
    field("source", source);
    field("branch", branch);
    field.or_null("problem", problem);
    field.added("name", person.name);
    field.added("id", person.id);
    field.added("email", person.email);
    field.added("login", person.login);
    field.added("system", person.system);
    field.added("aliases", person.aliases);
    field.added("fingerprint", fingerprint);
    field.added("commit", commit);
    field.added("committed", committed);
    field.added("cutoff", cutoff);
    field.added("submitted", submitted);
    field.added("flagged_late", is_flagged_late);
    field.added("deadline", deadline);
    field.added("extended", is_extended);
    field.added("help", help);
    field.added("notes", notes);
  }
};

/// One that has not been fetched has only a name.
inline SourceRecord load_source(const Store& store, const std::string& name) {
  SourceRecord record = load<SourceRecord>(store.source_record(name)).value_or(SourceRecord{});
  if (record.person.name.empty()) record.person.name = name;
  return record;
}

}  // namespace puzzler::grade
