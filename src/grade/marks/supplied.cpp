#include "grade/marks/supplied.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "grade/term/students.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {
namespace {

struct Meaning {
  std::string part;
  double out_of = 0;  ///< 0 for a comment.
};

using Meanings = std::map<std::string, Meaning>;

std::string simplified(std::string_view heading) {
  return replace_all(lower_case(heading), "_", " ");
}

Meanings meanings_of_headings(const Config& config) {
  Meanings meanings{{"comment", {whole}}, {"comments", {whole}}};
  const auto add = [&](const std::string& part, double out_of) {
    meanings[simplified(part)] = {part, out_of};
    for (const char* word : {" comment", " comments"})
      meanings.emplace(simplified(part) + word, Meaning{part});
  };
  add(whole, 100);
  for (const PuzzleRules& rules : config.puzzles) add(rules.part, 100);
  for (const ManualPart& manual : config.manual) add(manual.part, manual.out_of);
  return meanings;
}

void read_cell(const std::string& cell, const Meaning& meaning, const std::string& where,
               Supplied& into) {
  if (meaning.out_of == 0) {
    into.comment = cell;
    return;
  }
  const std::optional<double> mark = read_number(cell);
  if (!mark || *mark > meaning.out_of) {
    fail(ErrorKind::input, "{} has {} for {}, which must be a number from 0 to {}, or empty", where,
         quote(cell), quote(meaning.part), meaning.out_of);
  }
  into.mark = 100 * *mark / meaning.out_of;
}

/// A spreadsheet's own column of totals, or a stray comma, can make one by mistake.
void note_overrides(const Config& config, SuppliedMarks& supplied) {
  std::map<std::string, Words> names;
  for (const auto& [key, cell] : supplied.cells) {
    const auto& [name, part] = key;
    if (cell.mark && std::ranges::count(config.manual, part, &ManualPart::part) == 0)
      names[part].push_back(quote(name));
  }
  for (const auto& [part, some] : names) {
    supplied.notes.push_back(fmt::format("Your marks replace the grader's in {} for {}.",
                                         quote(part), join(some, ", ")));
  }
}

}  // namespace

SuppliedMarks read_supplied_marks(const Plan& plan) {
  const std::string& path = plan.config.marks_file;
  if (path.empty()) return {};
  const Meanings meanings = meanings_of_headings(plan.config);
  const auto is_known = [&](const std::string& cell) {
    return meanings.contains(simplified(cell));
  };
  const Table table(
      path,
      [&](const Row& row) {
        return !PersonColumns(row).all().empty() && std::ranges::any_of(row, is_known);
      },
      "a column such as 'name', 'id' or 'email', and one that is headed with a part's name, "
      "'total' or 'comment'");

  SuppliedMarks supplied;
  const Row& header = table.header();
  const PersonColumns who(header);
  std::map<std::size_t, Meaning> columns;
  for (std::size_t i = 0; i < header.size(); ++i) {
    if (std::ranges::count(header, simplified(header[i]), simplified) > 1 && is_known(header[i]))
      fail(ErrorKind::input, "{} has the column {} twice", quote(path), quote(header[i]));
    if (is_known(header[i])) {
      columns.emplace(i, meanings.at(simplified(header[i])));
    } else if (!header[i].empty() && std::ranges::count(who.all(), i) == 0) {
      supplied.notes.push_back(fmt::format("The column {} of {} names no part, so it is not used.",
                                           quote(header[i]), quote(path)));
    }
  }

  const std::vector<std::size_t> rows = table.body();
  std::vector<Person> people;
  for (const std::size_t row : rows) {
    table.require_fit(row);
    people.push_back(who.read(table.row(row)));
  }
  const std::vector<Match> matches = match(people, as_in_results(people_of(plan)));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::string where = table.where(rows[i]);
    if (matches[i].is_ambiguous) {
      fail(ErrorKind::input, "{} is for {}, who has another row or fits several students", where,
           quote(people[i].label()));
    }
    if (!matches[i].found) {
      supplied.notes.push_back(fmt::format("Nobody in the class is {}, so {} is not used.",
                                           quote(people[i].label()), where));
      continue;
    }
    const Row cells = table.row(rows[i]);
    for (const auto& [column, meaning] : columns) {
      if (cells[column].empty()) continue;
      read_cell(cells[column], meaning, where,
                supplied.cells[{plan.names[*matches[i].found], meaning.part}]);
    }
  }
  note_overrides(plan.config, supplied);
  return supplied;
}

}  // namespace puzzler::grade
