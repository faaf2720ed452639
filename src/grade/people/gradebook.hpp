// The instructor's own export from Canvas or Moodle, with one column filled in.
#pragma once

#include "grade/people/person.hpp"

namespace puzzler::grade {

struct Marked {
  /// What the notes call the submission.
  std::string title;
  Person person;
  /// Out of 100; absent if there is none yet.
  std::optional<double> mark;
};

class Gradebook {
 public:
  /// Throws ErrorKind::input if the file is no gradebook, or `column` is not one that takes marks.
  /// For Moodle's worksheet `column` may be "".
  Gradebook(const std::string& path, const std::string& column);

  struct Filled {
    std::string text;
    std::size_t marks_written = 0;
    /// Everyone who got no mark, from either list, and why.
    std::vector<std::string> notes{};
  };
  [[nodiscard]] Filled fill(const std::vector<Marked>& submissions) const;

  /// "'Lab 1 (501)', out of 20"
  [[nodiscard]] std::string describe() const;
  [[nodiscard]] const std::vector<Person>& people() const { return people_; }

 private:
  void choose_column(const std::string& path, const std::string& typed);
  void read_rows();
  void read_maximum(std::size_t row, const std::string& cell);
  /// For each row, the submission that is its own or its team's.
  [[nodiscard]] std::vector<const Marked*> assign(const std::vector<Marked>& submissions,
                                                  std::vector<std::string>& notes) const;
  /// Why a row must stay as it is; or "".
  [[nodiscard]] std::string obstacle(const Row& row, const Marked* submission) const;

  Table table_;
  bool is_worksheet_ = false;
  std::size_t column_ = 0;
  std::optional<double> maximum_;
  bool has_decimal_comma_ = false;
  /// The students, and the number of each one's row.
  std::vector<Person> people_;
  std::vector<std::size_t> rows_;
};

}  // namespace puzzler::grade
