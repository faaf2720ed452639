// Loops over all threads.
#pragma once

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstddef>
#include <span>

namespace puzzler {

/// Calls `body(first, end)` on pieces of 0 to `count`. Up to `grain` items are never split.
template <class Body>
void for_pieces(std::size_t count, std::size_t grain, const Body& body) {
  if (count <= grain) return body(std::size_t{0}, count);
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, std::max<std::size_t>(grain, 1)),
                    [&](const auto& piece) { body(piece.begin(), piece.end()); });
}

/// One core cannot copy as fast as a GPU's bus can.
template <class T>
void parallel_copy(std::span<const T> from, T* to) {
  for_pieces(from.size(), (256 << 10) / sizeof(T), [&](std::size_t first, std::size_t end) {
    std::copy(from.data() + first, from.data() + end, to + first);
  });
}

}  // namespace puzzler
