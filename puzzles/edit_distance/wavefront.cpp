#include "puzzles/edit_distance/wavefront.hpp"

#include <tbb/parallel_invoke.h>

namespace puzzler::edit_distance {
namespace {

constexpr std::int64_t unreached = INT64_MIN / 4;

/// Whether the distance is at most the sum of their costs.
bool have_met(Table table, const Wavefront<false>& forward, const Wavefront<true>& backward) {
  const std::int64_t corner = table.columns() - table.rows();
  const std::int64_t last = std::min(forward.last_diagonal(), corner - backward.first_diagonal());
  for (std::int64_t k = std::max(forward.first_diagonal(), corner - backward.last_diagonal());
       k <= last; ++k) {
    if (forward.row(k) + backward.row(corner - k) >= table.rows()) return true;
  }
  return false;
}

}  // namespace

template <bool Backward>
Wavefront<Backward>::Wavefront(Table table) : table_(table), rows_(32, unreached) {
  rows_[rows_.size() / 2] = -1;
}

template <bool Backward>
Run Wavefront<Backward>::step() {
  if (++cost_ + 2 > std::ssize(rows_) / 2) {
    const std::size_t more = rows_.size() / 2;
    rows_.insert(rows_.begin(), more, unreached);
    rows_.insert(rows_.end(), more, unreached);
  }
  constexpr std::int64_t sign = Backward ? -1 : 1;
  const std::int64_t height = table_.rows();
  const std::int64_t width = table_.columns();
  const std::uint8_t* const a = table_.a.data() + (Backward ? height : 0);
  const std::uint8_t* const b = table_.b.data() + (Backward ? width : 0);
  std::int64_t* const rows = &rows_[rows_.size() / 2];

  Run longest{0, 0, 0};
  std::int64_t before = unreached;
  for (std::int64_t k = first_diagonal(), last = last_diagonal(); k <= last; ++k) {
    const std::int64_t end = std::min(height, width - k);
    const std::int64_t row = std::min(end, std::max(before, std::max(rows[k], rows[k + 1]) + 1));
    const std::int64_t length =
        match_length<Backward>(a + sign * row, b + sign * (row + k), end - row);
    before = rows[k];
    rows[k] = row + length;
    if (length > longest.length) [[unlikely]]
      longest = {row, row + k, length};
  }
  return longest;
}

template class Wavefront<false>;
template class Wavefront<true>;

std::optional<std::int64_t> distance_by_wavefronts(Table table, std::int64_t limit) {
  if (std::abs(table.rows() - table.columns()) > limit) return std::nullopt;
  Wavefront<false> forward(table);
  Wavefront<true> backward(table);
  forward.step();
  backward.step();

  // Wide fronts stride together, a thread each, and the stride in which they meet is retraced.
  constexpr int stride = 32;
  for (bool may_stride = true; !have_met(table, forward, backward);) {
    if (forward.cost() + backward.cost() >= limit) return std::nullopt;
    if (may_stride && forward.cost() >= 8 * stride) {
      Wavefront<false> ahead = forward;
      Wavefront<true> behind = backward;
      const auto advance = [](auto& front) {
        for (int i = 0; i < stride; ++i) front.step();
      };
      tbb::parallel_invoke([&] { advance(ahead); }, [&] { advance(behind); });
      may_stride = !have_met(table, ahead, behind);
      if (may_stride) {
        forward = std::move(ahead);
        backward = std::move(behind);
      }
    } else if (forward.cost() <= backward.cost()) {
      forward.step();
    } else {
      backward.step();
    }
  }
  return forward.cost() + backward.cost();
}

}  // namespace puzzler::edit_distance
