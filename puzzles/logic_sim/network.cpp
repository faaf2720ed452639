#include "puzzles/logic_sim/network.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "puzzles/logic_sim/flattener.hpp"
#include "puzzles/shared/parallel.hpp"
#include "puzzles/shared/radix_sort.hpp"

namespace puzzler::logic_sim {
namespace {

/// The slots in `order`, renumbered to that order. Registers have level 0.
Network select(const auto& rows, const List<std::uint32_t>& order, const auto& level_of,
               const auto& name_of) {
  constexpr std::size_t grain = 1 << 14;
  List<std::uint32_t> place(rows.size());
  Network network;
  List<std::uint64_t>& offsets = network.rows.offsets;
  offsets.resize(order.size() + 1);
  for_pieces(order.size(), grain, [&](std::size_t i, std::size_t end) {
    for (; i < end; ++i) {
      place[order[i]] = i;
      offsets[i + 1] = rows[order[i]].size();
    }
  });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());

  network.rows.items.resize(offsets.back());
  for_pieces(order.size(), grain, [&](std::size_t i, std::size_t end) {
    for (std::uint32_t* item = network.rows.items.data() + offsets[i]; i < end; ++i) {
      for (const std::uint32_t term : rows[order[i]]) *item++ = place[term];
    }
  });

  for (auto first = order.begin(); first != order.end();) {
    const auto level = level_of(*first);
    const auto end = std::partition_point(
        first, order.end(), [&](std::uint32_t slot) { return level_of(slot) == level; });
    if (level == 0) {
      network.registers.resize(end - first);
      std::transform(first, end, network.registers.begin(), name_of);
    } else {
      network.level_bounds.push_back(first - order.begin());
    }
    first = end;
  }
  network.level_bounds.push_back(order.size());
  return network;
}

}  // namespace

Network flatten(const Input& input, std::size_t most_terms) {
  const Flattener rows(input, most_terms);
  std::uint32_t deepest = 0;
  for (std::size_t gate = input.feeds.size(); gate < rows.size(); ++gate)
    deepest = std::max(deepest, rows.level(gate));

  List<std::uint32_t> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  constexpr unsigned length_bits = std::bit_width(2 * max_terms);
  radix_sort(order, length_bits + std::bit_width(deepest), [&](std::uint32_t slot) {
    return std::uint64_t{rows.level(slot)} << length_bits | rows[slot].size();
  });
  return select(
      rows, order, [&](std::uint32_t slot) { return rows.level(slot); },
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
