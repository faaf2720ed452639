#include "grade/people/extensions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {
namespace {

struct Columns {
  std::vector<std::size_t> dates, days, hours, submitted;

  explicit Columns(const Row& header)
      : dates(columns_headed(
            header, {"newdeadline", "extendeddeadline", "newduedate", "extendedduedate", "newdate",
                     "extendedto", "extendeduntil", "until", "deadline", "due", "duedate"})),
        days(columns_headed(header, {"days", "extradays", "extensiondays"})),
        hours(columns_headed(header, {"hours", "extrahours", "extensionhours"})),
        submitted(columns_headed(header, {"submitted", "submittedat", "handedin"})) {
    if (dates.size() > 1) dates.resize(1);  // The other is likely to be the class's own deadline.
  }

  [[nodiscard]] bool has(std::size_t column) const {
    return std::ranges::any_of(std::array{dates, days, hours, submitted}, [&](const auto& some) {
      return std::ranges::count(some, column) > 0;
    });
  }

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

std::vector<Extension> read_extensions(const std::string& path, const Moment& deadline,
                                       std::vector<std::string>& notes) {
  const Table table(
      path,
      [](const Row& row) {
        return !PersonColumns(row).all().empty() && !Columns(row).are_absent();
      },
      "a column 'name', 'id', 'email' or 'login', and one 'deadline', 'days' or 'hours'");
  const PersonColumns people(table.header());
  const Columns columns(table.header());
  for (std::size_t i = 0; i < table.header().size(); ++i) {
    if (!table.header()[i].empty() && !columns.has(i) && std::ranges::count(people.all(), i) == 0)
      notes.push_back(
          fmt::format("The column {} of {} is not used.", quote(table.header()[i]), quote(path)));
  }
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
    if (seconds > 0) extension.deadline = later_by(deadline, std::llround(seconds));
    if (!submitted.empty())
      extension.submitted = parse_moment(submitted, "the time in " + where, deadline.offset);
    if (!extension.deadline && !extension.submitted) {
      notes.push_back(fmt::format("No extension is given by {}.", where));
      continue;
    }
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
