#include "puzzles/random_projection/arcs.hpp"

#include <bit>

#include "puzzles/shared/radix_sort.hpp"

namespace puzzler::random_projection {

Arcs cut_arcs(const List<std::uint32_t>& starts, std::uint32_t max_edges) {
  const auto n = static_cast<std::uint32_t>(starts.size());
  const std::uint64_t width = window_width(n);
  Arcs cut{{}, {std::lower_bound(starts.begin(), starts.end(), circle - width), starts.end()}};
  const auto wrapped = static_cast<std::uint32_t>(cut.windows.size());
  cut.windows.insert(cut.windows.end(), starts.begin(), starts.end());
  const auto opens = [&](std::uint32_t i) { return i < n ? starts[i] : circle; };
  const auto closes = [&](std::uint32_t i) {
    return i < n ? (cut.windows[i] + width) % circle : circle;
  };

  std::uint32_t opened = 0;
  std::uint32_t closed = 0;
  for (std::uint64_t start = 0; start < circle;) {
    // Find how many of the next max_edges edges are openings, without merging the two lists.
    std::uint32_t opening = 0;
    for (std::uint32_t stride = std::bit_floor(max_edges); stride > 0; stride /= 2) {
      const std::uint32_t more = opening + stride;
      if (more <= max_edges && opens(opened + more - 1) <= closes(closed + max_edges - more))
        opening = more;
    }
    std::uint32_t closing = max_edges - opening;
    const std::uint64_t end =
        std::min({opens(opened + opening), closes(closed + closing), start + circle / 2});
    if (end == start) {  // A pile of edges at one point is taken up by the next arc's first row.
      opened += opening;
      closed += closing;
      continue;
    }
    while (opening > 0 && opens(opened + opening - 1) >= end) --opening;
    while (closing > 0 && closes(closed + closing - 1) >= end) --closing;

    cut.arcs.push_back({static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(end - start),
                        closed, wrapped + opened - closed, opening, closing});
    opened += opening;
    closed += closing;
    start = end;
  }
  return cut;
}

SortedColumns sort_columns(const List<std::uint8_t>& vector) {
  List<std::uint32_t> offsets = column_offsets(vector);
  sort_scattered(offsets);
  const auto count = static_cast<std::uint32_t>(offsets.size());

  const unsigned bits = std::bit_width(count) + 1;
  const std::size_t buckets = std::size_t{1} << bits;
  List<std::uint32_t> index(2 * buckets + 1, 0);
  for (const std::uint32_t offset : offsets) ++index[(offset >> (32 - bits)) + 1];
  std::partial_sum(index.data(), &index[buckets + 1], index.data());
  for (std::size_t b = 1; b <= buckets; ++b) index[buckets + b] = count + index[b];

  offsets.resize(std::size_t{2} * count + 4, 0);
  std::copy_n(offsets.begin(), count, offsets.begin() + count);
  return {count, std::move(offsets), std::move(index), 32 - bits};
}

List<std::uint32_t> order_rows(std::uint32_t n) {
  List<std::uint32_t> rows(n);
  std::iota(rows.begin(), rows.end(), 0);
  constexpr unsigned bits = 22;
  radix_sort(rows, bits,
             [step = column_step * n](std::uint32_t row) { return step * row >> (32 - bits); });
  return rows;
}

}  // namespace puzzler::random_projection
