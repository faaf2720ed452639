// The fast engines look for the cheapest path through a table with a row for each byte of one
// string and a column for each byte of the other. Diagonal k holds the cells whose column - row is
// k. A step along a diagonal is free where the bytes match, and every other step costs 1.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>
#include <span>

#include "puzzles/edit_distance/puzzle.hpp"

namespace puzzler::edit_distance {

using Text = std::span<const std::uint8_t>;

static_assert(std::endian::native == std::endian::little);

inline std::uint64_t word_at(const std::uint8_t* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// How many bytes agree, up to `most`: from `a` and `b` on, or if `Backward`, just before them.
template <bool Backward>
std::int64_t match_length(const std::uint8_t* a, const std::uint8_t* b, std::int64_t most) {
  std::int64_t length = 0;
  for (; length + 8 <= most; length += 8) {
    const std::int64_t at = Backward ? -8 - length : length;
    if (const std::uint64_t difference = word_at(a + at) ^ word_at(b + at); difference != 0) {
      return length + (Backward ? std::countl_zero(difference) : std::countr_zero(difference)) / 8;
    }
  }
  while (length < most &&
         a[Backward ? -1 - length : length] == b[Backward ? -1 - length : length]) {
    ++length;
  }
  return length;
}

struct Table {
  Text a;
  Text b;

  [[nodiscard]] std::int64_t rows() const { return std::ssize(a); }
  [[nodiscard]] std::int64_t columns() const { return std::ssize(b); }

  /// The same problem, with at least as many rows as columns.
  [[nodiscard]] Table upright() const { return rows() >= columns() ? *this : Table{b, a}; }
};

/// A column within `reach` of `expected` at which b has the next 24 bytes of a from `row`.
inline std::optional<std::int64_t> find_near(Table table, std::int64_t row, std::int64_t expected,
                                             std::int64_t reach) {
  constexpr std::int64_t length = 24;
  if (row + length > table.rows()) return std::nullopt;
  for (std::int64_t away = 0; away <= reach; ++away) {
    for (const std::int64_t column : {expected + away, expected - away}) {
      if (column >= 0 && column + length <= table.columns() &&
          match_length<false>(&table.a[row], &table.b[column], length) == length)
        return column;
    }
  }
  return std::nullopt;
}

}  // namespace puzzler::edit_distance
