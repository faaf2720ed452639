// Decodes the rows of a list of tuples on all threads, although each row's length is in the row.
#pragma once

#include <span>

#include "puzzler/fields.hpp"

namespace puzzler {

/// One thread's share of a file at a time. It stays in a core's cache from one pass to the next.
inline constexpr std::size_t piece_bytes = std::size_t{256} << 10;

struct TakenRows {
  std::uint64_t rows;
  std::size_t bytes;
};

/// Appends to `columns` the whole rows that `bytes` begins with, up to `most`. At most one column
/// may be a `Lists`.
TakenRows take_rows(std::span<const std::byte> bytes, std::uint64_t most, const Columns& columns);

}  // namespace puzzler
