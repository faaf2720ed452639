#include "grade/people/table.hpp"

#include <csv.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <tuple>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {
namespace {

constexpr std::string_view byte_order_mark = "\ufeff";
constexpr std::size_t max_table_bytes = 16 << 20;
constexpr std::size_t max_cells = 4'000'000;

/// Without the spaces, plain or not, that come with pasted text.
std::string clean(std::string_view cell) {
  std::string text = replace_all(cell, "\u00a0", " ");
  for (const std::string_view unseen : {std::string_view("\u200b"), byte_order_mark})
    text = replace_all(text, unseen, "");
  return std::string(trim(text));
}

}  // namespace

bool is_canvas_assignment(std::string_view heading) {
  return heading.size() > 2 && heading.ends_with(')') &&
         std::isdigit(static_cast<unsigned char>(heading[heading.size() - 2])) != 0;
}

std::vector<std::size_t> columns_headed(const Row& header, Headings headings) {
  Row letters;
  for (const std::string& heading : header) {
    std::erase_if(letters.emplace_back(is_canvas_assignment(heading) ? "" : lower_case(heading)),
                  [](unsigned char c) { return std::isalpha(c) == 0; });
  }
  std::vector<std::size_t> columns;
  for (const std::string_view heading : headings) {
    for (std::size_t i = 0; i < letters.size(); ++i) {
      if (letters[i] == heading) columns.push_back(i);
    }
  }
  return columns;
}

std::string first_cell(const Row& row, const std::vector<std::size_t>& columns) {
  for (const std::size_t column : columns) {
    if (!row[column].empty()) return row[column];
  }
  return {};
}

std::optional<double> read_number(std::string_view cell) {
  const std::size_t mark = cell.find_last_of(".,");
  std::string digits(cell.substr(0, mark));
  std::erase_if(digits, [](char c) { return c == '.' || c == ',' || c == ' '; });
  if (mark != std::string_view::npos) digits.append(".").append(cell.substr(mark + 1));
  double value = 0;
  const auto [end, status] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  const bool is_whole = status == std::errc() && end == digits.data() + digits.size();
  return is_whole && value >= 0 && value < 1e9 ? std::optional(value) : std::nullopt;
}

Table::Table(const std::string& path, const std::function<bool(const Row&)>& is_header,
             std::string_view wanted)
    : path_(path), text_(read_text(path, max_table_bytes)) {
  if (text_.find('\0') != std::string::npos || !is_utf8(text_))
    fail(ErrorKind::input, "{} is not UTF-8 text: save it as \"CSV UTF-8\"", quote(path));
  // The separator is the one under which a header comes soonest, and then has most cells.
  std::optional<std::tuple<std::size_t, std::ptrdiff_t, char>> best;
  for (const char separator : {',', ';', '\t', '|'}) {
    separator_ = separator;
    parse();
    const auto header = std::find_if(rows_.begin(), rows_.end(), is_header);
    if (header == rows_.end()) continue;
    const std::tuple found(std::size_t(header - rows_.begin()), -std::ssize(*header), separator);
    best = std::min(best.value_or(found), found);
  }
  if (!best) fail(ErrorKind::input, "{} needs a header row with {}", quote(path), wanted);
  std::tie(header_, std::ignore, separator_) = *best;
  if (!parse()) fail(ErrorKind::input, "{} has a stray or unclosed quote", where(rows_.size() - 1));
}

/// The parser is given a byte at a time, since it does not say where a cell is.
bool Table::parse() {
  struct Progress {
    Table& table;
    std::size_t position;
    std::size_t cells = 0;
  } progress{*this, text_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0};
  rows_ = {{}};
  bounds_ = {{progress.position}};
  const auto end_cell = [](void* cell, std::size_t size, void* state) {
    auto& [table, position, cells] = *static_cast<Progress*>(state);
    table.rows_.back().push_back(clean({static_cast<char*>(cell), size}));
    table.bounds_.back().push_back(position);
    ++cells;
  };
  const auto end_row = [](int terminator, void* state) {
    auto& [table, position, cells] = *static_cast<Progress*>(state);
    const bool ends_pair = terminator == '\n' && position > 0 && table.text_[position - 1] == '\r';
    if (!ends_pair) {
      table.rows_.emplace_back();
      table.bounds_.emplace_back();
      ++cells;
    }
    table.bounds_.back() = {position + 1};
  };
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
  csv_set_delim(&parser, separator_);
  csv_set_space_func(&parser, [](unsigned char c) { return c == ' ' ? 1 : 0; });
  std::size_t& at = progress.position;
  while (at < text_.size() && progress.cells <= max_cells &&
         csv_parse(&parser, &text_[at], 1, end_cell, end_row, &progress) == 1)
    ++at;
  const bool is_whole = at == text_.size() && csv_fini(&parser, end_cell, end_row, &progress) == 0;
  csv_free(&parser);
  if (progress.cells > max_cells)
    fail(ErrorKind::input, "{} has more than the limit of {} cells", quote(path_), max_cells);
  return is_whole;
}

std::vector<std::size_t> Table::body() const {
  std::vector<std::size_t> numbers;
  for (std::size_t number = header_ + 1; number < rows_.size(); ++number) {
    if (rows_[number] != header() && !join(rows_[number], "").empty()) numbers.push_back(number);
  }
  return numbers;
}

Row Table::row(std::size_t number) const {
  Row cells = rows_[number];
  cells.resize(std::max(cells.size(), header().size()));
  return cells;
}

std::string Table::where(std::size_t number) const {
  return fmt::format("row {} of {}", number + 1, quote(path_));
}

void Table::require_fit(std::size_t number) const {
  const Row cells = row(number);
  if (std::all_of(cells.begin() + header().size(), cells.end(), std::mem_fn(&std::string::empty)))
    return;
  fail(ErrorKind::input,
       "{} has more cells than the header; put quotes round a name with a comma in it",
       where(number));
}

std::string Table::with(std::size_t column,
                        const std::vector<std::pair<std::size_t, std::string>>& cells) const {
  std::string text;
  std::size_t copied = 0;
  for (const auto& [number, numeral] : std::map(cells.begin(), cells.end())) {
    const std::vector<std::size_t>& bounds = bounds_[number];
    const std::size_t present = bounds.size() - 1;
    const bool is_short = column >= present;
    const std::size_t start = is_short ? bounds.back() : bounds[column] + (column == 0 ? 0 : 1);
    const bool has_quotes =
        numeral.find(separator_) != std::string::npos || (!is_short && text_[start] == '"');
    text.append(text_, copied, start - copied);
    if (is_short) text.append(column + 1 - present, separator_);
    text += has_quotes ? '"' + numeral + '"' : numeral;
    copied = is_short ? start : bounds[column + 1];
  }
  return text + text_.substr(copied);
}

}  // namespace puzzler::grade
