#include "grade/people/person.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/text.hpp"

namespace puzzler::grade {
namespace {

using Keys = std::set<std::string>;

/// Only its letters and digits, as Canvas writes a name in a download.
std::string squashed(std::string_view name) {
  std::string letters = lower_case(replace_all(name, "\u2019", ""));
  std::erase_if(letters, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; });
  return letters;
}

Keys spellings(std::string_view name) {
  Keys keys{squashed(name)};
  if (const std::size_t comma = name.find(','); comma != std::string_view::npos)
    keys.insert(squashed(name.substr(comma + 1)) + squashed(name.substr(0, comma)));
  return keys;
}

/// A spreadsheet drops a number's leading zeroes, and may add a decimal point.
std::string exact(std::string_view key) {
  if (key.ends_with(".0") && key.find_first_not_of("0123456789") == key.size() - 2)
    key.remove_suffix(2);
  if (key.find_first_not_of("0123456789") == std::string_view::npos)
    key.remove_prefix(std::min(key.find_first_not_of('0'), key.size()));
  return lower_case(key);
}

Keys own_id(const Person& person) {
  return person.system.empty() ? Keys{} : Keys{person.system + " " + exact(person.id)};
}

/// A folder may be named after any of these. Moodle's number means nothing outside one assignment.
Keys identifiers(const Person& person) {
  Keys keys{exact(person.email), exact(person.login), exact(person.name)};
  if (person.system != "moodle") keys.insert(exact(person.id));
  for (const std::string& alias : person.aliases) keys.insert(exact(alias));
  return keys;
}

Keys only_email(const Person& person) { return {exact(person.email)}; }

Keys only_id(const Person& person) { return {person.system.empty() ? exact(person.id) : ""}; }

Keys only_login(const Person& person) { return {exact(person.login)}; }

Keys names(const Person& person) {
  Keys keys = spellings(person.name);
  for (const std::string& alias : person.aliases) keys.merge(spellings(alias));
  return keys;
}

/// A login is often what comes before the @ of an address.
Keys mailboxes(const Person& person) {
  Keys keys;
  for (const std::string& key : identifiers(person)) keys.insert(key.substr(0, key.find('@')));
  return keys;
}

bool share_a_word(const std::string& one, const std::string& other) {
  const std::vector<std::string_view> words = split(one, ' ');
  return std::any_of(words.begin(), words.end(), [&](std::string_view word) {
    return !squashed(word).empty() && squashed(other).find(squashed(word)) != std::string::npos;
  });
}

/// A worksheet for another assignment has the same numbers, for other people.
bool are_strangers(const Person& one, const Person& other) {
  const auto has_name = [](const Person& person) {
    return person.system == "moodle" && !person.name.ends_with(" " + person.id);
  };
  return has_name(one) && has_name(other) && !share_a_word(one.name, other.name);
}

/// An id may be mistyped, or be another system's number for someone else. A name of one word may
/// be a login or a folder's, so it shows nothing.
bool have_other_names(const Person& one, const Person& other) {
  const auto has_name = [](const Person& person) {
    return trim(person.name).find(' ') != std::string::npos &&
           !person.name.ends_with(" " + person.id);
  };
  return has_name(one) && has_name(other) && !share_a_word(one.name, other.name) &&
         !share_a_word(other.name, one.name);
}

/// For the weaker kinds of match.
bool are_told_apart(const Person& one, const Person& other) {
  if (!one.system.empty() && one.system == other.system) return exact(one.id) != exact(other.id);
  return !one.email.empty() && !other.email.empty() && exact(one.email) != exact(other.email) &&
         exact(one.email.substr(0, one.email.find('@'))) !=
             exact(other.email.substr(0, other.email.find('@')));
}

bool have_no_id_in_common(const Person& one, const Person& other) {
  return !one.id.empty() && !other.id.empty() && !identifiers(other).contains(exact(one.id)) &&
         !identifiers(one).contains(exact(other.id));
}

/// For the weakest.
bool may_be_namesakes(const Person& one, const Person& other) {
  return are_told_apart(one, other) || have_other_names(one, other) ||
         (one.system.empty() && other.system.empty() && have_no_id_in_common(one, other));
}

struct Clue {
  Keys (*of_sought)(const Person&);
  Keys (*of_listed)(const Person&);
  bool (*forbids)(const Person&, const Person&);
};

/// The strongest first.
constexpr std::array<Clue, 7> clues{{{own_id, own_id, are_strangers},
                                     {only_email, identifiers, are_strangers},
                                     {only_id, identifiers, have_other_names},
                                     {only_login, identifiers, are_told_apart},
                                     {identifiers, identifiers, may_be_namesakes},
                                     {names, names, may_be_namesakes},
                                     {mailboxes, mailboxes, may_be_namesakes}}};

}  // namespace

std::string Person::label() const {
  for (const std::string& detail : {id, email, login}) {
    if (name.find(detail) == std::string::npos) return fmt::format("{} ({})", name, detail);
  }
  return name;
}

PersonColumns::PersonColumns(const Row& header)
    : names_(columns_headed(header, {"name", "studentname", "fullname", "student"})),
      first_names_(columns_headed(header, {"firstname", "givenname", "forename", "first"})),
      last_names_(columns_headed(header, {"lastname", "surname", "familyname", "last"})),
      ids_(columns_headed(
          header, {"id", "studentid", "studentnumber", "studentno", "idnumber", "userid", "cid",
                   "sisuserid", "rosteridentifier", "identifier", "integrationid"})),
      emails_(columns_headed(header, {"email", "emailaddress", "studentemail", "mail"})),
      logins_(columns_headed(
          header, {"login", "username", "loginid", "sisloginid", "githubusername", "github"})) {}

Person PersonColumns::read(const Row& row) const {
  const std::string first = first_cell(row, first_names_);
  const std::string last = first_cell(row, last_names_);
  Person person{first_cell(row, names_), first_cell(row, ids_), first_cell(row, emails_),
                first_cell(row, logins_)};
  if (!first.empty() && !last.empty()) person.aliases.push_back(last + ", " + first);
  for (const std::string& name :
       {std::string(trim(first + " " + last)), person.login, person.id, person.email}) {
    if (person.name.empty()) person.name = name;
  }
  for (const std::vector<std::size_t>* columns : {&ids_, &emails_, &logins_}) {
    for (const std::size_t column : *columns) {
      if (!row[column].empty() && row[column] != first_cell(row, *columns))
        person.aliases.push_back(row[column]);
    }
  }
  return person;
}

std::vector<std::size_t> PersonColumns::all() const {
  std::vector<std::size_t> columns;
  for (const auto* some : {&names_, &first_names_, &last_names_, &ids_, &emails_, &logins_})
    columns.insert(columns.end(), some->begin(), some->end());
  return columns;
}

std::vector<Match> match(const std::vector<Person>& sought, const std::vector<Person>& listed) {
  std::vector<Match> matches(sought.size());
  std::vector<bool> is_taken(listed.size());
  for (const Clue& clue : clues) {
    std::map<std::string, std::vector<std::size_t>> holders;
    for (std::size_t j = 0; j < listed.size(); ++j) {
      for (const std::string& key : clue.of_listed(listed[j])) holders[key].push_back(j);
    }
    holders.erase("");
    std::map<std::size_t, std::vector<std::size_t>> claims;
    for (std::size_t i = 0; i < sought.size(); ++i) {
      if (matches[i].found) continue;
      std::set<std::size_t> fits;
      for (const std::string& key : clue.of_sought(sought[i])) {
        for (const std::size_t j : holders[key]) {
          if (!clue.forbids(sought[i], listed[j])) fits.insert(j);
        }
      }
      if (fits.size() == 1) claims[*fits.begin()].push_back(i);
      matches[i].is_ambiguous |= !fits.empty();
    }
    for (const auto& [j, claimants] : claims) {
      if (claimants.size() > 1 || is_taken[j]) continue;
      const Person& person = sought[claimants.front()];
      matches[claimants.front()] = {.found = j,
                                    .is_doubtful = clue.forbids == may_be_namesakes &&
                                                   person.system != listed[j].system &&
                                                   have_no_id_in_common(person, listed[j])};
      is_taken[j] = true;
    }
  }
  return matches;
}

}  // namespace puzzler::grade
