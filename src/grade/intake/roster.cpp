// A class that is given as a table.
#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "grade/intake/submission.hpp"
#include "host/machine.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {
namespace {

namespace fs = std::filesystem;

struct Layout {
  PersonColumns people;
  std::vector<std::size_t> sources, revisions, times;

  explicit Layout(const Row& header)
      : people(header),
        sources(columns_headed(
            header,
            {"source", "path", "folder", "url", "giturl", "git", "repository", "repositoryurl",
             "repo", "repourl", "pathorurl", "submission", "studentrepositoryurl", "archive"})),
        // The most exact first.
        revisions(
            columns_headed(header, {"commit", "commithash", "commitid", "commitsha", "gitcommit",
                                    "sha", "hash", "revision", "tag", "tagname", "gittag", "ref",
                                    "gitref", "branch", "branchname", "gitbranch"})),
        times(columns_headed(header, {"submitted", "submittedat", "submissiontime",
                                      "submissiontimestamp", "submissiondate"})) {}

  [[nodiscard]] bool uses(std::size_t column) const {
    for (const std::vector<std::size_t>& columns : {people.all(), sources, revisions, times}) {
      if (std::count(columns.begin(), columns.end(), column) > 0) return true;
    }
    return false;
  }
};

bool is_present(const std::string& path) {
  std::error_code unreachable;
  return fs::exists(path, unreachable);
}

/// What is there is a path, whatever its name. Otherwise a URL is as git tells one.
std::string locate(const std::string& source, const fs::path& roster) {
  if (source.empty()) return {};
  if (source.starts_with("~/")) return variable("HOME") + source.substr(1);
  const std::string path =
      (absolute(roster).parent_path() / replace_all(source, "\\", "/")).lexically_normal();
  const std::size_t colon = source.find(':');
  return colon > 1 && colon < source.find_first_of("/\\ ") && !is_present(path) ? source : path;
}

/// A comment; or a total, or the like, with no work that can be found.
bool is_no_student(const Row& row, const Submission& submission) {
  const std::string first =
      lower_case(*std::find_if_not(row.begin(), row.end(), std::mem_fn(&std::string::empty)));
  if (first.starts_with('#') && (first.size() == 1 || std::isdigit(first[1] & 0xff) == 0))
    return true;
  if (submission.is_url() || is_present(submission.source)) return false;
  if (submission.source.empty() &&
      (submission.name.empty() || first.find(':') != std::string::npos))
    return true;
  std::string letters = lower_case(join(row, " "));
  std::erase_if(letters, [](unsigned char c) { return c < 0x80 && std::isalpha(c) == 0; });
  // Sum and Mean are names too, so these must be all that the row says but for numbers.
  for (const char* word : {"sum", "count", "average", "mean", "students", "rows", "subtotal"}) {
    if (letters == word) return true;
  }
  for (const char* start : {"total", "grandtotal", "pointspossible", "generated", "exported"}) {
    if (letters.starts_with(start)) return true;
  }
  return false;
}

/// An unquoted comma in a name moves every later cell along, and the row may still fit.
void require_unshifted(const Table& table, std::size_t number, const Layout& layout,
                       const Submission& submission, const fs::path& roster) {
  if (submission.source.empty() || submission.is_url() || is_present(submission.source)) return;
  const Row row = table.row(number);
  for (std::size_t later = layout.sources.front() + 1; later < row.size(); ++later) {
    const std::string& cell = row[later];
    if (cell.starts_with('/') || cell.ends_with(".git") || cell.find("://") != std::string::npos ||
        is_present(locate(cell, roster))) {
      const bool may_be_link = !layout.uses(later) && later > layout.sources.front() + 1;
      if (may_be_link || first_cell(row, layout.sources).find('/') != std::string::npos) continue;
      fail(ErrorKind::input,
           "{} has {} as its source and {} after it; put quotes round a name with a comma in it",
           table.where(number), quote(first_cell(row, layout.sources)), quote(cell));
    }
  }
}

Submission read_submission(const Row& row, const Layout& layout, const fs::path& roster) {
  const Person person = layout.people.read(row);
  return {.name = person.name,
          .person = person,
          .source = locate(first_cell(row, layout.sources), roster),
          .branch = first_cell(row, layout.revisions),
          .submitted = first_cell(row, layout.times)};
}

void require_one_source(const Table& table, std::size_t number, const Layout& layout) {
  const Row row = table.row(number);
  const std::string source = first_cell(row, layout.sources);
  for (const std::size_t column : layout.sources) {
    if (row[column].empty() || row[column] == source) continue;
    fail(ErrorKind::input, "{} has both {} and {}; keep one", table.where(number), quote(source),
         quote(row[column]));
  }
}

}  // namespace

Class read_roster(const fs::path& path) {
  const Table table(
      path,
      [](const Row& row) {
        return !Layout(row).people.all().empty() && !Layout(row).sources.empty();
      },
      "the columns 'name' and 'path' or 'url', and 'branch' if you want one");
  const Layout layout(table.header());
  Class read;
  std::vector<std::string> unused;
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    if (!layout.uses(column) && !table.header()[column].empty())
      unused.push_back(quote(table.header()[column]));
  }
  if (!unused.empty())
    read.notes.push_back("These columns of the roster are not used: " + join(unused, ", ") + ".");

  std::map<std::string, std::size_t> row_of;
  for (const std::size_t number : table.body()) {
    const Row row = table.row(number);
    const Submission submission = read_submission(row, layout, path);
    if (is_no_student(row, submission)) {
      read.notes.push_back(fmt::format("No student is taken from {}: {}.", table.where(number),
                                       quote(trim(join(row, " ")))));
      continue;
    }
    if (submission.name.empty()) fail(ErrorKind::input, "{} has no name", table.where(number));
    table.require_fit(number);
    require_one_source(table, number, layout);
    require_unshifted(table, number, layout, submission, path);
    if (const auto [first, is_new] = row_of.emplace(submission.person.label(), number); !is_new) {
      fail(ErrorKind::input,
           "{} repeats the name {}, from row {}; a column of ids or emails would tell two students "
           "apart",
           table.where(number), quote(submission.name), first->second + 1);
    }
    read.submissions.push_back(submission);
  }
  return read;
}

}  // namespace puzzler::grade
