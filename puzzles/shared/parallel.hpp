// Loops over all threads.
#pragma once

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstddef>

namespace puzzler {

/// Calls `body(first, end)` on pieces of 0 to `count`. Up to `grain` items are never split.
template <class Body>
void for_pieces(std::size_t count, std::size_t grain, const Body& body) {
  if (count <= grain) return body(std::size_t{0}, count);
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, std::max<std::size_t>(grain, 1)),
                    [&](const auto& piece) { body(piece.begin(), piece.end()); });
}

/// Calls `body(i)` for each i below `count`, where each call is worth a thread.
template <class Body>
void for_each_index(std::size_t count, const Body& body) {
  for_pieces(count, 1, [&](std::size_t first, std::size_t end) {
    for (; first < end; ++first) body(first);
  });
}

}  // namespace puzzler
