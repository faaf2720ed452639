// For strings that are alike: the furthest row that each diagonal can be followed to at a given
// cost. Raising the cost to d takes about d^2 steps, however long the strings are.
#pragma once

#include <optional>
#include <vector>

#include "puzzles/edit_distance/table.hpp"

namespace puzzler::edit_distance {

/// A run of matching bytes.
struct Run {
  std::int64_t row;
  std::int64_t column;
  std::int64_t length;
};

/// Starts from the top left corner; or if `Backward`, solves the reversed strings.
template <bool Backward>
class Wavefront {
 public:
  explicit Wavefront(Table table);

  /// Raises the cost by 1, from -1 at first. Returns the longest run that this made free.
  Run step();

  [[nodiscard]] std::int64_t cost() const { return cost_; }
  [[nodiscard]] std::int64_t first_diagonal() const { return -std::min(cost_, table_.rows()); }
  [[nodiscard]] std::int64_t last_diagonal() const { return std::min(cost_, table_.columns()); }
  [[nodiscard]] std::int64_t row(std::int64_t diagonal) const {
    return rows_[std::ssize(rows_) / 2 + diagonal];
  }

 private:
  Table table_;
  std::int64_t cost_ = -1;
  std::vector<std::int64_t> rows_;
};

/// The distance, from wavefronts that meet in the middle; or nothing if it is above about `limit`.
std::optional<std::int64_t> distance_by_wavefronts(Table table, std::int64_t limit);

}  // namespace puzzler::edit_distance
