#include "puzzles/random_projection/schedule.hpp"

#include <bit>

#include "puzzles/shared/radix_sort.hpp"

namespace puzzler::random_projection {

List<Edge> list_edges(const List<std::uint32_t>& starts, const Chains& chains) {
  const auto width = static_cast<std::int64_t>(window_width(starts.size()));
  const std::int64_t step = chains.step;
  const std::int64_t end = static_cast<std::int64_t>(chains.slots()) * step;
  List<Edge> edges;
  edges.reserve(2 * starts.size() * (end / circle + 1) + 20 * chains.slots());

  // The slots lie along a line that winds round the circle, so each window recurs on every lap.
  for (std::int64_t lap = -std::int64_t{circle}; lap < end; lap += circle) {
    std::int64_t first_slot = 0;
    for (const std::uint32_t start : starts) {
      const std::int64_t opens = lap + start;
      const std::int64_t closes = std::min(opens + width, end);
      if (opens >= end) break;
      while ((first_slot + 1) * step <= opens) ++first_slot;
      for (std::int64_t slot = first_slot; slot * step < closes; ++slot) {
        const std::int64_t origin = slot * step;
        const auto add = [&](std::int64_t phase, std::uint16_t stops) {
          edges.push_back({static_cast<std::uint32_t>(phase), static_cast<std::uint16_t>(slot),
                           static_cast<std::uint16_t>(((opens - origin) & 255) | stops)});
        };
        add(std::max<std::int64_t>(opens - origin, 0), 0);
        if (closes - origin < step) add(closes - origin, 256);
      }
    }
  }
  radix_sort(edges, std::bit_width(chains.step - 1), [](Edge edge) { return edge.phase; });
  edges.insert(edges.end(), edge_lookahead, Edge{UINT32_MAX, 0, 0});
  return edges;
}

VisitLister::VisitLister(std::uint32_t n, const List<std::uint32_t>& columns, const Chains& chains)
    : row_step_(column_step * n), chains_(chains), offsets_(columns) {
  const std::uint32_t step = chains.step;
  sort_scattered(offsets_);
  radix_sort(offsets_, std::bit_width(sweep_count - 1),
             [step](std::uint32_t offset) { return offset % step % sweep_count; });
  slots_.reserve(offsets_.size());
  phases_.reserve(offsets_.size());
  for (const std::uint32_t offset : offsets_) {
    slots_.push_back(offset / step);
    phases_.push_back(offset % step);
    ++group_starts_[phases_.back() % sweep_count + 1];
  }
  // A chain draws on up to four groups, and `list` writes one place ahead.
  const std::size_t largest_group = *std::max_element(group_starts_.begin(), group_starts_.end());
  most_visits_ = 4 * largest_group * chains.count + 1;
  std::partial_sum(group_starts_.begin(), group_starts_.end(), group_starts_.begin());
}

std::span<const Visit> VisitLister::list(std::uint32_t sweep, std::uint32_t first_row,
                                         std::span<Visit> scratch) const {
  const std::uint32_t step = chains_.step;
  const std::uint32_t* const offsets = offsets_.data();
  const std::uint32_t* const slots = slots_.data();
  const std::uint32_t* const phases = phases_.data();
  Visit* next = scratch.data();

  // A visit is at the chain's point plus the column's. That sum may wrap round the circle, and the
  // phases' sum may carry into the slot; in each of the four cases, one group has the right phases.
  for (std::uint32_t chain = 0; chain < chains_.count; ++chain) {
    const auto point = static_cast<std::uint32_t>(row_step_ * (first_row + chains_.row(chain, 0)));
    for (const bool wraps : {false, true}) {
      const std::int64_t unwrapped = std::int64_t{point} - (wraps ? std::int64_t{circle} : 0);
      const std::int64_t floor_slot = (unwrapped - (wraps ? step - 1 : 0)) / step;
      for (const std::int64_t slot : {floor_slot, floor_slot + 1}) {
        const auto phase = static_cast<std::uint32_t>(unwrapped - slot * step);
        const auto base = static_cast<std::uint32_t>((chain << slot_bits) + slot);
        const std::uint32_t group = (sweep - phase) % sweep_count;
        const auto in_case = [&](std::size_t i) { return (offsets[i] > ~point) == wraps; };
        const auto add = [&](std::size_t i) {
          *next = {phase + phases[i], base + slots[i]};
          next += next->phase < step ? 1 : 0;
        };
        const std::size_t first = group_starts_[group];
        const std::size_t end = group_starts_[group + 1];
        if (wraps) {
          for (std::size_t i = end; i > first && in_case(i - 1); --i) add(i - 1);
        } else {
          for (std::size_t i = first; i < end && in_case(i); ++i) add(i);
        }
      }
    }
  }

  const std::size_t count = next - scratch.data();
  return radix_sort(scratch.first(count), scratch.subspan(count, count),
                    std::bit_width((step - 1) / sweep_count),
                    [](Visit visit) { return visit.phase / sweep_count; });
}

}  // namespace puzzler::random_projection
