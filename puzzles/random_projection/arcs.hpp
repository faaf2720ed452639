// The OpenCL engine's tables: the circle cut into arcs, and the columns and rows in their order
// round it. kernels/random_projection.cl says how they are used.
#pragma once

#include "kernels/random_projection_shared.h"
#include "puzzles/random_projection/windows.hpp"

namespace puzzler::random_projection {

struct Arcs {
  List<Arc> arcs;
  /// The windows' starts, preceded by a copy of those that wrap past zero.
  List<std::uint32_t> windows;
};

/// No arc has more than `max_edges`, or is longer than half the circle.
Arcs cut_arcs(const List<std::uint32_t>& starts, std::uint32_t max_edges);

struct SortedColumns {
  std::uint32_t count;
  /// Ascending, twice over so that a run may wrap, and padded for reading four at a time.
  List<std::uint32_t> offsets;
  /// Entry b is the place of the first offset from b << shift on, also for two laps.
  List<std::uint32_t> index;
  std::uint32_t shift;
};

SortedColumns sort_columns(const List<std::uint8_t>& vector);

/// The row numbers, nearly in the order of their points.
List<std::uint32_t> order_rows(std::uint32_t n);

}  // namespace puzzler::random_projection
