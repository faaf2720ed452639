#include "grade/people/gradebook.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {
namespace {

/// The N of Moodle's "Participant N", in any language; or "".
std::string participant_number(const std::string& cell) {
  const std::size_t start = cell.find_last_not_of("0123456789") + 1;
  return start < 2 || cell[start - 1] != ' ' ? "" : cell.substr(start);
}

/// A worksheet in another language may have no heading that we know, but has many.
bool is_gradebook_header(const Row& row) {
  const auto filled =
      std::count_if(row.begin(), row.end(), [](const std::string& cell) { return !cell.empty(); });
  return filled >= 6 || (filled >= 2 && !PersonColumns(row).all().empty());
}

/// Without Canvas's " (501)", or the "Assignment: " and " (Real)" of Moodle's gradebook.
std::vector<std::string> short_forms(const std::string& heading) {
  const std::string bare =
      heading.ends_with(')') ? heading.substr(0, heading.rfind(" (")) : heading;
  const std::size_t colon = bare.find(": ");
  return {bare, colon == std::string::npos ? bare : bare.substr(colon + 2)};
}

std::string cell_headed(const Table& table, const Row& row, Headings headings) {
  return first_cell(row, columns_headed(table.header(), headings));
}

std::string leading_cell(const Row& row) {
  return *std::find_if_not(row.begin(), row.end(), std::mem_fn(&std::string::empty));
}

bool is_worksheet(const Table& table) {
  const std::vector<std::size_t> body = table.body();
  const Row& header = table.header();
  if (!columns_headed(header, {"identifier"}).empty())
    return !columns_headed(header, {"maximumgrade", "scale"}).empty();
  return header.size() >= 6 && !body.empty() &&
         columns_headed(header, {"student", "name", "firstname", "lastname"}).empty() &&
         !participant_number(leading_cell(table.row(body.front()))).empty();
}

/// In any language, it has "ID" and puts a number in brackets after each assignment.
bool is_from_canvas(const Row& header) {
  return !columns_headed(header, {"id"}).empty() &&
         (!columns_headed(header, {"section"}).empty() ||
          std::ranges::any_of(header, is_canvas_assignment));
}

/// Moodle leaves some punctuation out of a folder's name.
std::string as_words(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; }, ' ');
  std::string words;
  for (const std::string_view word : split(name, ' ')) {
    if (!word.empty()) words += lower_case(word) + " ";
  }
  return words;
}

Person read_participant(const Table& table, const Row& row) {
  const std::string identifier = columns_headed(table.header(), {"identifier"}).empty()
                                     ? leading_cell(row)
                                     : cell_headed(table, row, {"identifier"});
  Person person = PersonColumns(table.header()).read(row);
  person.aliases.insert(person.aliases.end(), {person.id, identifier});
  person.id = participant_number(identifier);
  person.system = "moodle";
  // Blind marking gives no names.
  if (person.name.empty() || person.name == identifier) person.name = "Participant " + person.id;
  for (const std::string& cell : row) {
    if (person.email.empty() && cell.find('@') != std::string::npos) person.email = cell;
  }
  return person;
}

}  // namespace

Gradebook::Gradebook(const std::string& path, const std::string& column)
    : table_(path, is_gradebook_header,
             "the students' names, ids or emails, as in an export from Canvas or Moodle") {
  is_worksheet_ = is_worksheet(table_);
  choose_column(path, column.empty() && is_worksheet_ ? "Grade" : column);
  read_rows();
  if (people_.empty()) fail(ErrorKind::input, "{} lists no students", quote(path));
}

void Gradebook::choose_column(const std::string& path, const std::string& typed) {
  const Row& header = table_.header();
  const std::vector<std::size_t> identity = PersonColumns(header).all();
  const std::string wanted = lower_case(trim(typed));
  std::vector<std::string> choices;
  std::vector<std::size_t> whole, shortened;
  for (std::size_t i = 0; i < header.size(); ++i) {
    const std::string heading = lower_case(header[i]);
    if (heading.empty() || std::count(identity.begin(), identity.end(), i) > 0) continue;
    choices.push_back(header[i]);
    if (heading == wanted) whole.push_back(i);
    const std::vector<std::string> forms = short_forms(heading);
    if (std::count(forms.begin(), forms.end(), wanted) > 0) shortened.push_back(i);
  }
  const std::vector<std::size_t>& found = whole.empty() ? shortened : whole;
  if (typed.empty())
    fail(ErrorKind::input, "--gradebook needs --column, which is one of {}", join(choices, ", "));
  if (found.empty()) {
    fail(ErrorKind::input, "{} has no column {} for marks; {}", quote(path), quote(typed),
         suggest(typed, choices));
  }
  if (found.size() > 1) {
    fail(ErrorKind::input, "in {}, {} could be {} or {}; give --column the whole of one heading",
         quote(path), quote(typed), quote(header[found[0]]), quote(header[found[1]]));
  }
  column_ = found.front();
}

void Gradebook::read_maximum(std::size_t row, const std::string& cell) {
  const std::optional<double> maximum = read_number(cell);
  if (!maximum || *maximum == 0 || (maximum_ && maximum_ != maximum)) {
    fail(ErrorKind::input,
         "{} gives {} as the maximum of {}; marks need a column with one maximum, above 0",
         table_.where(row), quote(cell), quote(table_.header()[column_]));
  }
  maximum_ = maximum;
  const std::size_t mark = cell.find_last_of(".,");
  has_decimal_comma_ = mark != std::string::npos && cell[mark] == ',';
}

void Gradebook::read_rows() {
  const Row& header = table_.header();
  const PersonColumns columns(header);
  const bool is_canvas = !is_worksheet_ && is_from_canvas(header);
  const std::vector<std::size_t> maxima = columns_headed(header, {"maximumgrade", "scale"});
  if (is_worksheet_ && !maxima.empty() && lower_case(header[column_]) != "grade")
    fail(ErrorKind::input, "Moodle's worksheet takes marks only in its column 'Grade'");
  for (const std::size_t number : table_.body()) {
    table_.require_fit(number);
    const Row row = table_.row(number);
    Person person = is_worksheet_ ? read_participant(table_, row) : columns.read(row);
    if (is_worksheet_) {
      if (person.id.empty()) continue;
      read_maximum(number, row[maxima.empty() ? (column_ + 1) % row.size() : maxima.front()]);
    } else if (is_canvas) {
      // Above the students is the points row, and sometimes a nameless one for the posting policy.
      if (person.id.empty() && people_.empty() && !(person.name + row[0]).empty())
        read_maximum(number, row[column_]);
      if (person.id.empty()) continue;
      if ((person.name == person.id || person.name == person.login) && !row[0].empty())
        person.name = row[0];
      person.system = "canvas";
    }
    if (person.name.empty()) continue;
    people_.push_back(person);
    rows_.push_back(number);
  }
}

std::string Gradebook::describe() const {
  return fmt::format("{}, out of {:g}{}", quote(table_.header()[column_]), maximum_.value_or(100),
                     maximum_ ? "" : " since the file gives no maximum");
}

std::vector<const Marked*> Gradebook::assign(const std::vector<Marked>& submissions,
                                             std::vector<std::string>& notes) const {
  std::vector<const Marked*> assigned(rows_.size());
  std::multimap<std::string, std::size_t> members;
  for (std::size_t i = 0; is_worksheet_ && i < rows_.size(); ++i)
    members.emplace(cell_headed(table_, table_.row(rows_[i]), {"group"}), i);

  // Moodle names a team's files after the team, with a number that is no participant's.
  std::vector<const Marked*> singles;
  std::vector<Person> sought;
  for (const Marked& submission : submissions) {
    std::set<std::string> teams;
    for (const auto& [group, i] : members) {
      if (!group.empty() && as_words(group) == as_words(submission.person.name))
        teams.insert(group);
    }
    if (teams.contains(submission.person.name)) teams = {submission.person.name};
    const auto [first, end] = members.equal_range(teams.size() == 1 ? *teams.begin() : "");
    if (teams.size() == 1 && assigned[first->second] == nullptr) {
      for (auto member = first; member != end; ++member) assigned[member->second] = &submission;
      continue;
    }
    singles.push_back(&submission);
    sought.push_back(submission.person);
  }
  const std::vector<Match> matches = match(sought, people_);
  std::vector<std::string> doubtful;
  for (std::size_t i = 0; i < matches.size(); ++i) {
    if (matches[i].is_doubtful) doubtful.push_back(quote(sought[i].label()));
    if (matches[i].found && assigned[*matches[i].found] == nullptr) {
      assigned[*matches[i].found] = singles[i];
    } else {
      notes.push_back(
          fmt::format("{} is left out of the gradebook: {}.", quote(singles[i]->title),
                      matches[i].found || matches[i].is_ambiguous
                          ? "it fits more than one row, or another submission fits its row"
                          : "no row agrees with its id, email, login and name"));
    }
  }
  if (!doubtful.empty()) {
    notes.push_back("These found their rows by name, since the gradebook lacks their ids: " +
                    join(doubtful, ", ") + ".");
  }
  return assigned;
}

std::string Gradebook::obstacle(const Row& row, const Marked* submission) const {
  if (submission == nullptr) return "no submission matches it";
  if (lower_case(row[column_]) == "ex") return "the student is excused";
  if (lower_case(row[column_]) == "n/a") return "it says N/A";
  if (lower_case(cell_headed(table_, row, {"gradecanbechanged"})) == "no")
    return "its grade cannot be changed";
  return submission->mark ? "" : "the submission has no mark yet";
}

Gradebook::Filled Gradebook::fill(const std::vector<Marked>& submissions) const {
  Filled filled;
  const std::vector<const Marked*> assigned = assign(submissions, filled.notes);
  const double maximum = maximum_.value_or(100);
  std::vector<std::pair<std::size_t, std::string>> cells;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const Row row = table_.row(rows_[i]);
    const std::string whose = "The gradebook's row for " + quote(people_[i].label());
    if (const std::string reason = obstacle(row, assigned[i]); !reason.empty()) {
      filled.notes.push_back(fmt::format("{} is as it was: {}.", whose, reason));
      continue;
    }
    double points = *assigned[i]->mark / 100 * maximum;
    if (is_worksheet_ && points > maximum) {
      filled.notes.push_back(
          fmt::format("{} has {:g}, not {:.2f}: Moodle takes no more.", whose, maximum, points));
      points = maximum;
    }
    const std::string numeral = fmt::format("{:.2f}", points);
    if (read_number(row[column_]) && read_number(row[column_]) != read_number(numeral))
      filled.notes.push_back(
          fmt::format("{} had {}, and now has {}.", whose, row[column_], numeral));
    cells.emplace_back(rows_[i], has_decimal_comma_ ? replace_all(numeral, ".", ",") : numeral);
  }
  filled.text = table_.with(column_, cells);
  filled.marks_written = cells.size();
  return filled;
}

}  // namespace puzzler::grade
