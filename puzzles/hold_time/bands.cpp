#include "puzzles/hold_time/bands.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <atomic>
#include <set>

#include "puzzles/shared/parallel.hpp"

namespace puzzler::hold_time {
namespace {

constexpr std::size_t samples = 64;

std::set<std::uint32_t> sampled_delays(const Input& input) {
  std::set<std::uint32_t> delays;
  for (std::size_t i = 0; i < samples && input.elements.size() > 0; ++i)
    delays.insert(input.elements[i * input.elements.size() / samples][0]);
  return delays;
}

bool lower(std::uint32_t& place, std::uint32_t value) {
  const std::atomic_ref shared(place);
  for (std::uint32_t known = shared.load(std::memory_order_relaxed); value < known;) {
    if (shared.compare_exchange_weak(known, value, std::memory_order_relaxed)) return true;
  }
  return false;
}

/// An element whose output has been found to be `distance` from a register.
struct Reached {
  std::uint32_t element;
  std::uint32_t distance;
};
using Pile = std::vector<Reached>;

class Bands {
 public:
  explicit Bands(const Input& input) : input_(input), distances_(input.elements.size()) {
    for_pieces(distances_.size(), 1 << 16, [&](std::size_t first, std::size_t end) {
      std::fill_n(&distances_[first], end - first, no_path);
    });
  }

  std::optional<std::uint32_t> run() {
    const std::set<std::uint32_t> delays = sampled_delays(input_);
    const std::uint64_t width = *std::next(delays.begin(), std::ssize(delays) / 2);
    std::vector<Pile> piles(1);
    for (std::uint32_t i = 0; i < input_.registers; ++i) piles[0].push_back({i, distances_[i] = 0});
    constexpr std::int64_t cost_of_a_round = 1000;
    auto budget = static_cast<std::int64_t>(4 * input_.elements.items.size());
    for (std::uint64_t bound = width; !piles.empty(); budget -= cost_of_a_round) {
      if (budget < 0) return std::nullopt;
      for_each_index(piles.size(), [&](std::size_t i) {
        for_pieces(piles[i].size(), 2048, [&](std::size_t first, std::size_t end) {
          visit(std::span(piles[i]).subspan(first, end - first), bound, found_.local());
        });
      });
      piles.clear();
      std::uint64_t nearest = no_path;
      for (Found& found : found_) {
        budget -= std::exchange(found.work, 0);
        nearest = std::min<std::uint64_t>(nearest, std::exchange(found.nearest, no_path));
        if (!found.pile.empty()) piles.push_back(std::exchange(found.pile, {}));
      }
      bound = nearest + width;
    }
    return shortest_;
  }

 private:
  /// What one thread leaves for the next round.
  struct Found {
    Pile pile;
    std::uint32_t nearest = no_path;
    std::int64_t work = 0;

    void add(Reached reached) {
      pile.push_back(reached);
      nearest = std::min(nearest, reached.distance);
    }
  };

  /// Each loop over a batch asks for what the next will need, so that the cache misses overlap.
  void visit(std::span<const Reached> pile, std::uint64_t bound, Found& found) {
    constexpr std::size_t batch = 64;
    const Lists& lists = input_.elements;
    found.work += std::ssize(pile);
    for (std::size_t first = 0; first < pile.size(); first += batch) {
      std::array<Reached, batch> due;
      std::size_t count = 0;
      const std::uint32_t shortest = std::atomic_ref(shortest_).load(std::memory_order_relaxed);
      for (const Reached reached : pile.subspan(first, std::min(batch, pile.size() - first))) {
        if (reached.distance >= shortest) continue;
        if (reached.distance >= bound) {
          found.add(reached);
          continue;
        }
        __builtin_prefetch(&lists.offsets[reached.element]);
        __builtin_prefetch(&distances_[reached.element]);
        due[count++] = reached;
      }
      const std::span kept(due.data(), count);
      for (const Reached reached : kept) __builtin_prefetch(lists[reached.element].data());
      for (const Reached reached : kept) {
        // Only a few, since a stale entry is not charged for them.
        const std::span sources = lists[reached.element].subspan(1);
        for (const std::uint32_t source : sources.first(std::min<std::size_t>(sources.size(), 8)))
          __builtin_prefetch(&distances_[source]);
      }
      for (const Reached reached : kept) pass_back(reached, shortest, found);
    }
  }

  void pass_back(Reached reached, std::uint32_t shortest, Found& found) {
    const std::span list = input_.elements[reached.element];
    found.work += std::ssize(list);
    const std::atomic_ref known(distances_[reached.element]);
    if (known.load(std::memory_order_relaxed) < reached.distance) return;
    if (list[0] >= shortest - reached.distance) return;
    const std::uint32_t distance = reached.distance + list[0];
    for (const std::uint32_t source : list.subspan(1)) {
      if (source < input_.registers) {
        lower(shortest_, distance);
      } else if (lower(distances_[source], distance)) {
        found.add({source, distance});
      }
    }
  }

  const Input& input_;
  List<std::uint32_t> distances_;
  tbb::enumerable_thread_specific<Found> found_;
  std::uint32_t shortest_ = no_path;
};

}  // namespace

bool delays_differ(const Input& input) { return sampled_delays(input).size() > samples / 2; }

std::optional<std::uint32_t> search_in_bands(const Input& input) { return Bands(input).run(); }

}  // namespace puzzler::hold_time
