#include "puzzles/random_projection/arcs.hpp"

#include <bit>
#include <functional>

#include "puzzles/shared/radix_sort.hpp"

namespace puzzler::random_projection {

Arcs cut_arcs(const List<std::uint32_t>& starts, std::uint32_t max_edges) {
  const std::size_t n = starts.size();
  const std::uint64_t width = window_width(n);
  const std::size_t wrapped =
      starts.end() - std::lower_bound(starts.begin(), starts.end(), circle - width);

  // Windows close in the order they open. Those that wrap past zero are open from the beginning.
  List<std::uint64_t> closes(n + 1);
  Arcs cut{{}, List<std::uint32_t>(2 * n), List<std::uint8_t>(wrapped + n)};
  for (std::size_t i = 0; i < wrapped + n; ++i) {
    const std::uint32_t start = starts[i < wrapped ? n - wrapped + i : i - wrapped];
    cut.low_bytes[i] = static_cast<std::uint8_t>(start);
    if (i < n) closes[i] = (start + width) % circle;
  }
  closes[n] = circle;

  std::uint32_t opened = 0;
  std::uint32_t closed = 0;
  for (std::uint64_t start = 0; start < circle;) {
    Arc arc{static_cast<std::uint32_t>(start),
            0,
            opened + closed,
            0,
            closed,
            static_cast<std::uint32_t>(wrapped + opened - closed)};
    std::uint64_t end = std::min(circle, start + circle / 2);
    for (;; ++arc.edge_count) {
      const std::uint64_t opening = opened < n ? starts[opened] : circle;
      const std::uint64_t next = std::min(opening, closes[closed]);
      if (arc.edge_count == max_edges) end = std::min(end, next);
      if (next >= end) break;
      const auto is_close = static_cast<std::uint32_t>(closes[closed] < opening);
      cut.edges[opened + closed] = static_cast<std::uint32_t>(next - start) * 2 + is_close;
      closed += is_close;
      opened += 1 - is_close;
    }
    arc.width = static_cast<std::uint32_t>(end - start);
    if (arc.width > 0) cut.arcs.push_back(arc);
    start = end;
  }
  return cut;
}

SortedColumns sort_columns(const List<std::uint8_t>& vector) {
  List<std::uint32_t> offsets = column_offsets(vector);
  radix_sort(offsets, 32, std::identity());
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
