#include "grade/people/extensions.hpp"

#include <cmath>
#include <map>

#include "base/text.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {
namespace {

struct Columns {
  std::vector<std::size_t> dates, days, hours, submitted;

  explicit Columns(const Row& header)
      : dates(columns_headed(header, {"newdeadline", "extendeddeadline", "newduedate", "extendedto",
                                      "until", "deadline", "due", "duedate"})),
        days(columns_headed(header, {"days", "extradays", "extensiondays"})),
        hours(columns_headed(header, {"hours", "extrahours", "extensionhours"})),
        submitted(columns_headed(header, {"submitted", "submittedat", "handedin"})) {}

  [[nodiscard]] bool are_absent() const {
    return dates.empty() && days.empty() && hours.empty() && submitted.empty();
  }
};

double count_in(const std::string& cell, const char* unit, const std::string& where) {
  const std::optional<double> count = cell.empty() ? 0 : read_number(cell);
  if (!count || *count > 10000)
    fail(ErrorKind::input, "{} has {} as its {}, which must be a number from 0 to 10000", where,
         quote(cell), unit);
  return *count;
}

}  // namespace

std::vector<Extension> read_extensions(const std::string& path, const Moment& deadline) {
  const Table table(
      path,
      [](const Row& row) {
        return !PersonColumns(row).all().empty() && !Columns(row).are_absent();
      },
      "a column 'name', 'id', 'email' or 'login', and one 'deadline', 'days' or 'hours'");
  const PersonColumns people(table.header());
  const Columns columns(table.header());
  std::vector<Extension> extensions;
  std::map<std::string, std::size_t> row_of;
  for (const std::size_t number : table.body()) {
    const Row row = table.row(number);
    if (row.front().starts_with('#')) continue;
    table.require_fit(number);
    Extension extension{people.read(row), table.where(number)};
    const std::string& where = extension.where;
    const std::string date = first_cell(row, columns.dates);
    const std::string submitted = first_cell(row, columns.submitted);
    const double seconds = count_in(first_cell(row, columns.days), "days", where) * day_seconds +
                           count_in(first_cell(row, columns.hours), "hours", where) * 3600;
    if (!date.empty() && seconds > 0)
      fail(ErrorKind::input, "{} has both a deadline and days or hours; keep one", where);
    if (!date.empty())
      extension.deadline = parse_moment(date, "the deadline in " + where, deadline.offset);
    if (seconds > 0)
      extension.deadline = {deadline.unix_seconds + std::llround(seconds), deadline.offset};
    if (!submitted.empty())
      extension.submitted = parse_moment(submitted, "the time in " + where, deadline.offset);
    if (!extension.deadline && !extension.submitted) continue;
    if (extension.person.name.empty()) fail(ErrorKind::input, "{} has no name", where);
    if (const auto [first, is_new] = row_of.emplace(extension.person.label(), number); !is_new) {
      fail(ErrorKind::input, "{} repeats {}, from row {}; keep one", where,
           quote(extension.person.label()), first->second + 1);
    }
    extensions.push_back(extension);
  }
  return extensions;
}

}  // namespace puzzler::grade
