#include "grade/intake/roster.hpp"

#include <csv.h>

#include <algorithm>
#include <map>

#include "base/file.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "host/machine.hpp"
#include "puzzler/error.hpp"
#include "puzzler/log.hpp"

namespace puzzler::grade {
namespace {

namespace fs = std::filesystem;
using Row = std::vector<std::string>;

/// Without the spaces, plain or non-breaking, that come with pasted text.
std::string clean(std::string_view cell) {
  return std::string(trim(replace_all(cell, "\u00a0", " ")));
}

struct Table {
  std::vector<Row> rows{1};
  bool is_whole = false;
};

Table parse_csv(std::string_view text, char separator) {
  Table table;
  const auto end_cell = [](void* cell, std::size_t size, void* into) {
    static_cast<Table*>(into)->rows.back().push_back(clean({static_cast<char*>(cell), size}));
  };
  const auto end_row = [](int /*terminator*/, void* into) {
    static_cast<Table*>(into)->rows.emplace_back();
  };
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
  csv_set_delim(&parser, separator);
  table.is_whole =
      csv_parse(&parser, text.data(), text.size(), end_cell, end_row, &table) == text.size() &&
      csv_fini(&parser, end_cell, end_row, &table) == 0;
  csv_free(&parser);
  return table;
}

/// The columns whose headings are `words`, letters only and best first.
std::vector<std::size_t> columns_headed(const Row& header,
                                        std::initializer_list<std::string_view> words) {
  std::vector<std::size_t> columns;
  for (const std::string_view word : words) {
    for (std::size_t i = 0; i < header.size(); ++i) {
      std::string letters = lower_case(header[i]);
      std::erase_if(letters, [](unsigned char c) { return std::isalpha(c) == 0; });
      if (letters == word) columns.push_back(i);
    }
  }
  return columns;
}

struct Layout {
  std::vector<std::size_t> names, sources, branches;

  explicit Layout(const Row& header)
      : names(columns_headed(header, {"name", "studentname", "fullname", "student", "login",
                                      "username", "studentid", "id"})),
        sources(columns_headed(header,
                               {"source", "path", "folder", "url", "giturl", "git", "repository",
                                "repositoryurl", "repo", "repourl", "pathorurl", "submission"})),
        branches(columns_headed(header, {"branch", "gitbranch"})) {
    names.resize(std::min<std::size_t>(names.size(), 1));
  }

  [[nodiscard]] bool is_header() const { return !names.empty() && !sources.empty(); }
};

std::string locate(const std::string& source, const fs::path& roster) {
  if (source.empty() || source.find(':') < source.find('/')) return source;  // As git tells a URL.
  if (source.starts_with("~/")) return variable("HOME") + source.substr(1);
  return (absolute(roster).parent_path() / replace_all(source, "\\", "/")).lexically_normal();
}

std::vector<Submission> read_rows(const std::vector<Row>& rows, std::size_t header,
                                  const fs::path& roster) {
  const Layout layout(rows[header]);
  std::vector<Submission> submissions;
  std::map<std::string, std::size_t> row_of;
  for (std::size_t r = header + 1; r < rows.size(); ++r) {
    const Row& row = rows[r];
    const std::string where = fmt::format("row {} of {}", r + 1, quote(roster.string()));
    const auto cell = [&](const std::vector<std::size_t>& columns) {
      std::string value;
      for (const std::size_t column : columns) {
        if (column >= row.size() || row[column].empty()) continue;
        if (!value.empty())
          fail(ErrorKind::input, "{} has both {} and {}; keep one", where, quote(value),
               quote(row[column]));
        value = row[column];
      }
      return value;
    };
    const Submission submission{cell(layout.names), locate(cell(layout.sources), roster),
                                cell(layout.branches)};
    if (row == rows[header] || (submission.name.empty() && submission.source.empty())) continue;
    if (submission.name.empty()) fail(ErrorKind::input, "{} has no name", where);
    if (row.size() > rows[header].size() && !row[rows[header].size()].empty())
      fail(ErrorKind::input,
           "{} has more cells than the header; put quotes round a name with a comma in it", where);
    if (const auto [first, is_new] = row_of.emplace(submission.name, r + 1); !is_new)
      fail(ErrorKind::input, "{} repeats the name {}, from row {}", where, quote(submission.name),
           first->second);
    submissions.push_back(submission);
  }
  return submissions;
}

std::vector<Submission> read_roster(const fs::path& path) {
  std::string text = File::open(path).read_rest(16 << 20);
  if (text.find('\0') != std::string::npos || Json::parse(to_text(text)) != text)
    fail(ErrorKind::input, "{} is not UTF-8 text: save it as \"CSV UTF-8\"", quote(path.string()));
  if (text.starts_with("\ufeff")) text.erase(0, 3);
  text = replace_all(text, "\r\n", "\n");

  for (const char separator : {',', ';', '\t', '|'}) {
    const Table table = parse_csv(text, separator);
    const auto header = std::find_if(table.rows.begin(), table.rows.end(),
                                     [](const Row& row) { return Layout(row).is_header(); });
    if (header == table.rows.end()) continue;
    if (!table.is_whole)
      fail(ErrorKind::input, "row {} of {} has a stray or unclosed quote", table.rows.size(),
           quote(path.string()));
    return read_rows(table.rows, header - table.rows.begin(), path);
  }
  fail(ErrorKind::input,
       "{} needs a header row with the columns 'name' and 'path' or 'url', and 'branch' if you "
       "want one",
       quote(path.string()));
}

std::vector<Submission> read_folder(const fs::path& path, const fs::path& out) {
  std::vector<Submission> submissions;
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    const std::string name = entry.path().filename();
    std::error_code absent;
    if (name.starts_with('.') || name == "__MACOSX" || equivalent(entry, out, absent)) continue;
    if (entry.is_directory(absent)) {
      submissions.push_back({name, canonical(entry)});
    } else {
      log_line(LogLevel::info, "passing over {}, which is not a folder", quote(name));
    }
  }
  std::sort(submissions.begin(), submissions.end(),
            [](const Submission& a, const Submission& b) { return a.name < b.name; });
  return submissions;
}

}  // namespace

std::vector<Submission> read_class(const fs::path& path, const fs::path& out) {
  std::error_code unreachable;  // Opening it as a roster then says why.
  std::vector<Submission> submissions =
      is_directory(path, unreachable) ? read_folder(path, out) : read_roster(path);
  if (submissions.empty() || submissions.size() > max_submissions) {
    fail(ErrorKind::input,
         "{} has {} submissions, but a class has from 1 to {}, each a folder or a row",
         quote(path.string()), submissions.size(), max_submissions);
  }
  return submissions;
}

}  // namespace puzzler::grade
