#include "puzzles/random_walk/walks.hpp"

#include <algorithm>
#include <bit>

#include "puzzles/shared/parallel.hpp"
#include "puzzles/shared/radix_sort.hpp"

namespace puzzler::random_walk {

Graph::Graph(const Input& input) {
  const Lists& targets = input.targets;
  const std::uint64_t edges = targets.items.size();
  const auto differs = [&](std::uint64_t from, std::uint64_t to) {
    return to - from != targets.offsets[1];
  };
  if (edges <= UINT32_MAX && std::adjacent_find(targets.offsets.begin(), targets.offsets.end(),
                                                differs) == targets.offsets.end())
    degree = targets.offsets[1];

  if (targets.size() > 65536 || std::uint64_t{input.walks} * input.steps < edges / 4) return;
  narrow.resize(edges);
  for_pieces(edges, 1 << 16, [&](std::size_t first, std::size_t end) {
    std::copy(&targets.items[first], targets.items.data() + end, &narrow[first]);
  });
}

List<std::uint32_t> Starts::take(std::uint64_t first, std::uint64_t count) {
  for (; next_ < first; ++next_) random_.real();  // That takes two outputs.
  next_ += count;
  List<std::uint32_t> starts(2 * count);
  random_.fill(starts);
  for (std::size_t i = 1; i < starts.size(); i += 2) starts[i] %= vertices_;
  return starts;
}

Output rank_by_visits(const List<std::uint32_t>& visits) {
  // The sort is stable, so ties keep this order.
  List<std::uint64_t> tally(visits.size());
  const auto [least, most] = std::ranges::minmax(visits);
  for (std::size_t i = 0; i < visits.size(); ++i)
    tally[visits.size() - 1 - i] = std::uint64_t{most - visits[i]} << 32 | i;
  radix_sort(tally, std::bit_width(most - least), [](std::uint64_t item) { return item >> 32; });

  Output output{List<std::uint32_t>(tally.size()), List<std::uint32_t>(tally.size())};
  for (std::size_t i = 0; i < tally.size(); ++i) {
    output.visits[i] = most - (tally[i] >> 32);
    output.labels[i] = static_cast<std::uint32_t>(tally[i]);
  }
  return output;
}

}  // namespace puzzler::random_walk
