#include "puzzles/logic_sim/network.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "puzzles/shared/radix_sort.hpp"

namespace puzzler::logic_sim {
namespace {

/// A gate that sums more than this keeps a slot, so that no circuit grows by more than a fixed
/// factor.
constexpr std::size_t most_terms = 15;
constexpr std::uint32_t unknown = UINT32_MAX;

/// Works out which slots each signal is the sum of, for only the gates that a register needs.
class Flattener {
 public:
  explicit Flattener(const Input& input)
      : input_(input), registers_(input.feeds.size()), sum_of_(input.left.size(), unknown) {
    for (std::uint32_t i = 0; i < registers_; ++i) {
      sums_.items.push_back(i);
      sums_.end_list();
    }
  }

  std::span<const std::uint32_t> terms(std::uint32_t signal) {
    if (!is_known(signal)) stack_.push_back(signal - registers_);
    while (!stack_.empty()) {
      const std::uint32_t left = input_.left[stack_.back()];
      const std::uint32_t right = input_.right[stack_.back()];
      if (!is_known(left) || !is_known(right)) {
        stack_.push_back((is_known(left) ? right : left) - registers_);
      } else {
        sum_of_[stack_.back()] = add(known_terms(left), known_terms(right));
        stack_.pop_back();
      }
    }
    return known_terms(signal);
  }

  /// The rows of the gates that kept a slot, each after those that it reads.
  Lists gates;

 private:
  [[nodiscard]] bool is_known(std::uint32_t signal) const {
    return signal < registers_ || sum_of_[signal - registers_] != unknown;
  }
  [[nodiscard]] std::span<const std::uint32_t> known_terms(std::uint32_t signal) const {
    return sums_[signal < registers_ ? signal : sum_of_[signal - registers_]];
  }

  std::uint32_t add(std::span<const std::uint32_t> a, std::span<const std::uint32_t> b) {
    std::array<std::uint32_t, 2 * most_terms> sum;
    const std::span terms(sum.begin(), std::set_symmetric_difference(a.begin(), a.end(), b.begin(),
                                                                     b.end(), sum.begin()));
    if (terms.size() <= most_terms) {
      for (const std::uint32_t term : terms) sums_.items.push_back(term);
    } else {
      sums_.items.push_back(registers_ + gates.size());
      gates.items.insert(gates.items.end(), terms.begin(), terms.end());
      gates.end_list();
    }
    sums_.end_list();
    return sums_.size() - 1;
  }

  const Input& input_;
  std::uint32_t registers_;
  Lists sums_;
  List<std::uint32_t> sum_of_;
  List<std::uint32_t> stack_;
};

/// The slots in `order`, renumbered to that order. Registers have level 0.
Network select(const Lists& rows, const List<std::uint32_t>& order, const auto& level_of,
               const auto& name_of) {
  List<std::uint32_t> place(rows.size());
  for (std::uint32_t i = 0; i < order.size(); ++i) place[order[i]] = i;
  Network network;
  network.rows.offsets.reserve(order.size() + 1);
  network.rows.items.reserve(rows.items.size());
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

Network flatten(const Input& input) {
  Flattener flattener(input);
  Lists rows;
  const auto append = [&](std::span<const std::uint32_t> row) {
    for (const std::uint32_t term : row) rows.items.push_back(term);
    rows.end_list();
  };
  for (const std::int32_t feed : input.feeds) append(flattener.terms(feed));
  List<std::uint32_t> levels(rows.size(), 0);
  std::uint32_t deepest = 0;
  for (std::size_t gate = 0; gate < flattener.gates.size(); ++gate) {
    append(flattener.gates[gate]);
    std::uint32_t level = 0;
    for (const std::uint32_t term : flattener.gates[gate]) level = std::max(level, levels[term]);
    levels.push_back(level + 1);
    deepest = std::max(deepest, level + 1);
  }

  List<std::uint32_t> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  constexpr unsigned length_bits = std::bit_width(2 * most_terms);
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
