// What a list says about a student, and finding the same student in another list.
#pragma once

#include "grade/people/table.hpp"

namespace puzzler::grade {

struct Person {
  std::string name{};
  std::string id{};
  std::string email{};
  std::string login{};
  /// "canvas" or "moodle" if the id is that system's own number.
  std::string system{};
  /// Any other ids, logins, emails or spellings of the name.
  std::vector<std::string> aliases{};

  /// The name, with whatever tells it from others.
  [[nodiscard]] std::string label() const;
};

/// The columns of a table that say who a row is about.
class PersonColumns {
 public:
  explicit PersonColumns(const Row& header);

  /// Its name is the best that the row has, be that a login or an id.
  [[nodiscard]] Person read(const Row& row) const;
  [[nodiscard]] std::vector<std::size_t> all() const;

 private:
  std::vector<std::size_t> names_, first_names_, last_names_, ids_, emails_, logins_;
};

struct Match {
  /// A position in the other list.
  std::optional<std::size_t> found{};
  /// If none was found, whether that is because several were.
  bool is_ambiguous = false;
  /// The two have ids, of different systems, but only their names agree.
  bool is_doubtful = false;
};

/// Finds each of `sought` in `listed`: by id, then by email or login, and last by name. A match
/// must be the only one both ways, and nothing else that is known of the two may speak against it.
std::vector<Match> match(const std::vector<Person>& sought, const std::vector<Person>& listed);

}  // namespace puzzler::grade
