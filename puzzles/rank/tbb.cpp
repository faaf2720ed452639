// The CPU engine sorts the edges into tiles, by a block of sources and a block of targets, at four
// bytes an edge. A thread then sums one block of targets in its cache, taking the sources in order.
// The first steps, when few vertices have any score, visit only those.
#include <tbb/task_arena.h>

#include <bit>
#include <optional>

#include "puzzler/engine.hpp"
#include "puzzles/rank/scores.hpp"
#include "puzzles/shared/parallel.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::rank {
namespace {

constexpr std::size_t least_block = 4096;

class Tiles {
 public:
  explicit Tiles(const Lists& links)
      : n_(links.size()),
        bits_(block_bits(n_)),
        block_(std::size_t{1} << bits_),
        blocks_(ceil_div(n_, block_)),
        starts_(blocks_ * blocks_ + 1, 0),
        edges_(links.items.size() + ahead) {
    for_each_index(blocks_, [&](std::size_t block) { sort_block(links, block); });
    starts_.back() = links.items.size();
  }

  void sum_shares(const List<float>& shares, List<float>& sums) const {
    tbb::parallel_for(std::size_t{0}, blocks_, [&](std::size_t targets) {
      float* const to = &sums[targets * block_];
      std::fill_n(to, std::min(block_, n_ - targets * block_), 0);
      for (std::size_t sources = 0; sources < blocks_; ++sources) {
        const std::uint64_t* const start = &starts_[sources * blocks_ + targets];
        sum_tile({edges_.data() + start[0], edges_.data() + start[1]}, &shares[sources * block_],
                 to);
      }
    });
  }

 private:
  /// Offsets within the blocks: the source's in the upper half, and the target's in the lower.
  using Edge = std::uint32_t;
  /// A cache line of edges, and how far ahead the sum asks for them, since a tile is too short for
  /// the processor to learn to. `edges_` is that much too long.
  static constexpr std::size_t line = 16;
  static constexpr std::size_t ahead = 16 * line;

  static int block_bits(std::size_t n) {
    const std::size_t even_share = n / 2 / tbb::this_task_arena::max_concurrency();
    return std::countr_zero(
        std::bit_floor(std::clamp<std::size_t>(even_share, least_block, 32768)));
  }

  static void sum_tile(std::span<const Edge> edges, const float* shares, float* sums) {
    const auto add = [=](Edge edge) { sums[edge & 0xffff] += shares[edge >> 16]; };
    for (; edges.size() >= line; edges = edges.subspan(line)) {
      __builtin_prefetch(edges.data() + ahead);
#pragma GCC unroll 16
      for (std::size_t i = 0; i < line; ++i) add(edges[i]);
    }
    for (const Edge edge : edges) add(edge);
  }

  /// A block's tiles take the place that its edges have in the input.
  void sort_block(const Lists& links, std::size_t block) {
    const std::size_t first = block * block_;
    const std::size_t end = std::min(n_, first + block_);
    const int bits = bits_;
    const auto mask = static_cast<std::uint32_t>(block_ - 1);
    std::vector<std::uint64_t> counts(blocks_, 0);
    for (const std::uint32_t target :
         std::span(links.items)
             .subspan(links.offsets[first], links.offsets[end] - links.offsets[first])) {
      ++counts[target >> bits];
    }
    std::vector<Edge*> places(blocks_);
    for (std::uint64_t i = 0, start = links.offsets[first]; i < blocks_; start += counts[i++]) {
      starts_[block * blocks_ + i] = start;
      places[i] = edges_.data() + start;
    }
    for (std::size_t source = first; source < end; ++source) {
      for (const std::uint32_t target : links[source]) {
        Edge* const place = places[target >> bits]++;
        __builtin_prefetch(place + line, 1);
        *place = (source - first) << 16 | (target & mask);
      }
    }
  }

  std::size_t n_;
  int bits_;
  std::size_t block_;
  std::size_t blocks_;
  List<std::uint64_t> starts_;  ///< By block of sources, and then of targets.
  List<Edge> edges_;
};

void sum_directly(const Lists& links, const List<float>& shares, List<float>& sums) {
  for_pieces(sums.size(), 65536, [&](std::size_t first, std::size_t end) {
    std::fill_n(&sums[first], end - first, 0);
  });
  for (std::size_t source = 0; source < shares.size(); ++source) {
    const float share = shares[source];
    if (share == 0) continue;
    for (const std::uint32_t target : links[source]) sums[target] += share;
  }
}

Output solve(const Input& input) {
  const std::size_t n = input.links.size();
  const std::size_t few = n / 16 / tbb::this_task_arena::max_concurrency();
  std::optional<Tiles> tiles;
  return settle(input, [&](const List<float>& shares, std::size_t sharing, List<float>& sums) {
    if (n <= least_block || sharing <= few) return sum_directly(input.links, shares, sums);
    if (!tiles) tiles.emplace(input.links);
    tiles->sum_shares(shares, sums);
  });
}

const Engine engine("rank.tbb", "sums tiles of edges in the cache, in the definition's order",
                    solve);

}  // namespace
}  // namespace puzzler::rank
