#include "puzzles/logic_sim/network.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "puzzles/shared/radix_sort.hpp"

namespace puzzler::logic_sim {
namespace {

/// Works out which slots each signal is the sum of, for only the gates that a register needs.
class Flattener {
 public:
  Flattener(const Input& input, std::size_t most_terms)
      : most_terms_(most_terms),
        registers_(input.feeds.size()),
        signals_(registers_ + input.left.size()),
        terms_(2 * std::size_t{registers_} + (2 * most_terms + 3) * input.left.size()) {
    for (std::uint32_t i = 0; i < registers_; ++i) {
      terms_[used_] = i;
      signals_[i] = keep(1);
    }
    for (std::size_t gate = 0; gate < input.left.size(); ++gate)
      signals_[registers_ + gate] =
          unknown | std::uint64_t{1} * input.left[gate] << 32 | input.right[gate];
    rows_.reserve(signals_.size());
    rows_.resize(registers_);
    for (std::uint32_t i = 0; i < registers_; ++i) rows_[i] = sum_for(input.feeds[i]);
  }

  /// The registers' rows, and then the kept gates', each after those that it reads.
  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  std::span<const std::uint32_t> operator[](std::size_t slot) const {
    return {&terms_[rows_[slot] / room], rows_[slot] % room};
  }

 private:
  static constexpr std::uint64_t unknown = std::uint64_t{1} << 63;
  static constexpr std::uint64_t room = 2 * max_terms + 2;
  static constexpr std::uint32_t end_mark = UINT32_MAX;

  std::uint64_t sum_for(std::uint32_t signal) {
    if (signals_[signal] >= unknown) stack_.push_back(signal);
    while (!stack_.empty()) {
      std::uint64_t& gate = signals_[stack_.back()];
      const auto left = static_cast<std::uint32_t>((gate ^ unknown) >> 32);
      const auto right = static_cast<std::uint32_t>(gate);
      if ((signals_[left] | signals_[right]) >= unknown) {
        stack_.push_back(signals_[left] >= unknown ? left : right);
      } else {
        gate = add(signals_[left], signals_[right]);
        stack_.pop_back();
      }
    }
    return signals_[signal];
  }

  /// Ends the sum that has been written at `used_`.
  std::uint64_t keep(std::size_t count) {
    terms_[used_ + count] = end_mark;
    return std::exchange(used_, used_ + count + 1) * room + count;
  }

  std::uint64_t add(std::uint64_t first, std::uint64_t second) {
    std::uint32_t* const sum = &terms_[used_];
    std::size_t count = 0;
    // A merge without branches, in which a slot that is in both cancels.
    for (const std::uint32_t *a = &terms_[first / room], *b = &terms_[second / room];
         (*a & *b) != end_mark;) {
      const std::uint32_t x = *a;
      const std::uint32_t y = *b;
      sum[count] = std::min(x, y);
      count += x != y ? 1 : 0;
      a += x <= y ? 1 : 0;
      b += y <= x ? 1 : 0;
    }
    if (count <= most_terms_) return keep(count);
    rows_.push_back(keep(count));
    terms_[used_] = rows_.size() - 1;
    return keep(1);
  }

  std::size_t most_terms_;
  std::uint32_t registers_;
  /// A gate's two operands while it is `unknown`; then, its place in `terms_` times `room`, plus
  /// its length.
  List<std::uint64_t> signals_;
  /// Each sum is in ascending order, and ends with a mark. Most of this is never touched.
  List<std::uint32_t> terms_;
  std::size_t used_ = 0;
  List<std::uint64_t> rows_;
  List<std::uint32_t> stack_;
};

/// The slots in `order`, renumbered to that order. Registers have level 0.
Network select(const auto& rows, const List<std::uint32_t>& order, const auto& level_of,
               const auto& name_of) {
  List<std::uint32_t> place(rows.size());
  std::size_t terms = 0;
  for (std::uint32_t i = 0; i < order.size(); ++i) {
    place[order[i]] = i;
    terms += rows[order[i]].size();
  }
  Network network;
  network.rows.offsets.reserve(order.size() + 1);
  network.rows.items.reserve(terms);
  for (std::uint32_t i = 0; i < order.size(); ++i) {
    for (const std::uint32_t term : rows[order[i]]) network.rows.items.push_back(place[term]);
    network.rows.end_list();
    if (level_of(order[i]) == 0) {
      network.registers.push_back(name_of(order[i]));
    } else if (level_of(order[i]) != level_of(order[i - 1])) {
      network.level_bounds.push_back(i);
    }
  }
  network.level_bounds.push_back(order.size());
  return network;
}

}  // namespace

Network flatten(const Input& input, std::size_t most_terms) {
  const Flattener rows(input, most_terms);
  List<std::uint32_t> levels(rows.size(), 0);
  std::uint32_t deepest = 0;
  for (std::size_t gate = input.feeds.size(); gate < rows.size(); ++gate) {
    for (const std::uint32_t term : rows[gate])
      levels[gate] = std::max(levels[gate], levels[term] + 1);
    deepest = std::max(deepest, levels[gate]);
  }

  List<std::uint32_t> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  constexpr unsigned length_bits = std::bit_width(2 * max_terms);
  radix_sort(order, length_bits + std::bit_width(deepest), [&](std::uint32_t slot) {
    return std::uint64_t{levels[slot]} << length_bits | rows[slot].size();
  });
  return select(
      rows, order, [&](std::uint32_t slot) { return levels[slot]; },
      [](std::uint32_t slot) { return slot; });
}

Network prune(const Network& network, std::uint32_t ticks) {
  const std::size_t registers = network.registers.size();
  List<std::uint8_t> kept(network.slots(), 1);
  const auto read_by_kept = [&] {
    List<std::uint8_t> read(network.slots(), 0);
    const auto mark = [&](std::size_t slot) {
      for (const std::uint32_t term : network.rows[slot]) read[term] = 1;
    };
    for (std::size_t slot = 0; slot < registers; ++slot) {
      if (kept[slot] != 0) mark(slot);
    }
    for (std::size_t slot = network.slots(); slot-- > registers;) {
      if (read[slot] != 0) mark(slot);
    }
    return read;
  };
  // The gates that are kept are those that the registers of the round before read, which is enough.
  for (std::uint32_t round = 0; round < ticks; ++round) kept = read_by_kept();

  List<std::uint32_t> order;
  for (std::uint32_t slot = 0; slot < network.slots(); ++slot) {
    if (kept[slot] != 0) order.push_back(slot);
  }
  const std::vector<std::uint32_t>& bounds = network.level_bounds;
  return select(
      network.rows, order,
      [&](std::uint32_t slot) {
        return std::upper_bound(bounds.begin(), bounds.end(), slot) - bounds.begin();
      },
      [&](std::uint32_t slot) { return network.registers[slot]; });
}

}  // namespace puzzler::logic_sim
