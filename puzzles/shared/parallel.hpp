// Loops over all threads.
#pragma once

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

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

/// Whether `holds(i)` for every i below `count`. It is for the usual answer, which is yes: a piece
/// does not stop early, so that it can be vectorised.
template <class Test>
bool holds_for_all(std::size_t count, const Test& holds, std::size_t grain = 1 << 16) {
  std::atomic<bool> all = true;
  for_pieces(count, grain, [&](std::size_t first, std::size_t end) {
    unsigned char failed = 0;
    for (std::size_t i = first; i < end; ++i) failed |= holds(i) ? 0 : 1;
    if (failed != 0) all = false;
  });
  return all;
}

inline bool all_below(std::span<const std::uint32_t> values, std::uint32_t limit) {
  return holds_for_all(values.size(), [=](std::size_t i) { return values[i] < limit; });
}

/// The sum of `term(i)` for i below `count`, added in an order that depends on `count` alone.
template <class Term>
double sum_of(std::size_t count, const Term& term) {
  constexpr std::size_t piece = std::size_t{1} << 16;
  std::vector<double> sums((count + piece - 1) / piece);
  for_each_index(sums.size(), [&](std::size_t k) {
    double sum = 0;
    for (std::size_t i = k * piece; i < std::min(count, (k + 1) * piece); ++i) sum += term(i);
    sums[k] = sum;
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace puzzler
