// A CSV file as a spreadsheet saves it: UTF-8 or UTF-16, with any usual separator, and with titles
// and blank rows about its header.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace puzzler::grade {

/// Cells, without their quotes or the spaces about them.
using Row = std::vector<std::string>;
using Headings = std::initializer_list<std::string_view>;

/// Canvas puts a number in brackets after each: "Lab 1 (501)".
bool is_canvas_assignment(std::string_view heading);

/// The columns that have one of these headings, in the order of `headings`. Case is ignored, and so
/// is all but letters: "Student ID" is "studentid".
std::vector<std::size_t> columns_headed(const Row& header, Headings headings);

/// The first of those cells that is not empty, or "".
std::string first_cell(const Row& row, const std::vector<std::size_t>& columns);

/// A number that is not negative, whose last point or comma is its decimal mark.
std::optional<double> read_number(std::string_view cell);

class Table {
 public:
  /// The header is the first row that `is_header`. Throws ErrorKind::input, saying that the file
  /// "needs a header row with `wanted`", if there is none.
  Table(const std::string& path, const std::function<bool(const Row&)>& is_header,
        std::string_view wanted);

  [[nodiscard]] const Row& header() const { return rows_[header_]; }
  /// The numbers of the rows below it, but for blank ones and repeats of it.
  [[nodiscard]] std::vector<std::size_t> body() const;
  /// It has at least as many cells as the header.
  [[nodiscard]] Row row(std::size_t number) const;
  /// "row 3 of 'FILE'"
  [[nodiscard]] std::string where(std::size_t number) const;
  /// Throws ErrorKind::input if the row runs on past the header.
  void require_fit(std::size_t number) const;

  /// The file in UTF-8, byte for byte, but with these numerals in these rows of one column.
  [[nodiscard]] std::string with(
      std::size_t column, const std::vector<std::pair<std::size_t, std::string>>& cells) const;

 private:
  bool parse();

  std::string path_;
  std::string text_;
  char separator_ = ',';
  std::vector<Row> rows_;
  /// For each row, where it starts in the text, and then where each of its cells ends.
  std::vector<std::vector<std::size_t>> bounds_;
  std::size_t header_ = 0;
};

}  // namespace puzzler::grade
