// What each variant did. It is a file with a line of JSON for each, so that it outlives a process
// that crashes, and a search that is stopped.
#pragma once

#include <cmath>
#include <memory>
#include <set>

#include "measure/tune/target.hpp"

namespace puzzler::tune {

struct Attempt {
  Values values;
  /// The least of its solves. Infinite after a failure.
  double seconds = INFINITY;
  /// How many were run and checked.
  int solves = 0;
  /// It was too slow to be worth all of them.
  bool was_dropped = false;
  /// The first solve and its check, on the clock. A driver may have been compiling too.
  double first_seconds = 0;
  std::optional<Error> failure{};
};

class Journal {
 public:
  /// Opens the target's file, or one in memory if there is none or it cannot be written.
  explicit Journal(const Target& target);

  /// Replaces any earlier attempt with those values.
  void add(const Attempt& attempt);
  /// Takes in what another process has added.
  void catch_up();
  void clear();

  /// Null if it has not been tried. It need not be in the space.
  [[nodiscard]] const Attempt* find(const Values& values) const;
  /// Of the variants in the space.
  [[nodiscard]] const Times& times() const { return times_; }
  /// At most `count` of them, the fastest first and the failures last.
  [[nodiscard]] std::vector<const Attempt*> ranked(std::size_t count) const;
  /// Null if none has passed.
  [[nodiscard]] const Attempt* best() const;

 private:
  void take_line(std::string_view line);

  const Target& target_;
  std::unique_ptr<File> file_;
  std::uint64_t bytes_taken_ = 0;
  std::map<Values, Attempt> attempts_;
  Times times_;
  std::set<std::pair<double, Variant>> ranking_;
};

}  // namespace puzzler::tune
