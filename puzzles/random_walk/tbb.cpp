// The CPU engine takes a troop of walks in step, so that their cache misses overlap. When every
// degree is the same, their choices do not depend on where they are, and are worked out in SIMD.
// Each thread has counters of its own.
#include <tbb/task_arena.h>

#include <array>
#include <atomic>

#include "puzzler/engine.hpp"
#include "puzzles/random_walk/walks.hpp"
#include "puzzles/shared/congruential.hpp"
#include "puzzles/shared/parallel.hpp"
#include "puzzles/shared/simd.hpp"
#include "puzzles/shared/sizes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "puzzles/random_walk/tbb.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace puzzler::random_walk::HWY_NAMESPACE {

constexpr std::size_t troop = 64;
using Troop = std::array<std::uint32_t, troop>;

/// Written so that the compiler makes vectors of it, for each of Highway's targets.
HWY_INLINE void choose_evenly(std::uint32_t degree, const Troop& vertices, Troop& streams,
                              Troop& edges) {
  const std::uint32_t inverse = UINT32_MAX / degree;
  for (std::size_t i = 0; i < troop; ++i) {
    // The quotient is short by at most 1.
    const std::uint32_t rest =
        streams[i] - static_cast<std::uint32_t>(std::uint64_t{streams[i]} * inverse >> 32) * degree;
    edges[i] = vertices[i] * degree + (rest >= degree ? rest - degree : rest);
    streams[i] = Leap()(streams[i]);
  }
}

template <class Target>
void walk_troop(const Input& input, std::uint32_t degree, const Target* targets,
                std::span<const std::uint32_t> starts, std::uint32_t* HWY_RESTRICT visits) {
  const std::size_t count = starts.size() / 2;
  const std::uint64_t* const offsets = input.targets.offsets.data();
  Troop streams{};
  Troop vertices{};
  for (std::size_t i = 0; i < count; ++i) {
    streams[i] = starts[2 * i];
    vertices[i] = starts[2 * i + 1];
  }
  for (std::uint32_t step = input.steps; step > 0; --step) {
    if (degree != 0 && count == troop) {
      Troop edges;
      choose_evenly(degree, vertices, streams, edges);
      for (std::size_t i = 0; i < troop; ++i) {
        ++visits[vertices[i]];
        vertices[i] = targets[edges[i]];
      }
      continue;
    }
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint64_t vertex = vertices[i];
      ++visits[vertex];
      vertices[i] =
          targets[offsets[vertex] +
                  streams[i] % static_cast<std::uint32_t>(offsets[vertex + 1] - offsets[vertex])];
      streams[i] = Leap()(streams[i]);
    }
  }
}

void walk(const Input& input, const Graph& graph, std::span<const std::uint32_t> starts,
          std::uint32_t* visits) {
  for (std::size_t at = 0; at < starts.size(); at += 2 * troop) {
    const std::span some = starts.subspan(at, std::min(2 * troop, starts.size() - at));
    if (graph.narrow.empty()) {
      walk_troop(input, graph.degree, input.targets.items.data(), some, visits);
    } else {
      walk_troop(input, graph.degree, graph.narrow.data(), some, visits);
    }
  }
}

}  // namespace puzzler::random_walk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace puzzler::random_walk {
namespace {

constexpr std::uint64_t walks_per_batch = 1 << 22;
constexpr std::uint64_t spare_bytes = 128 << 20;

Output solve(const Input& input) {
  const std::uint64_t n = input.visits.size();
  if (input.steps == 0) return rank_by_visits(input.visits);
  const Graph graph(input);
  // No more sets of counters than the work repays, or than the input's own size allows.
  const std::uint64_t workers = std::min<std::uint64_t>(
      {1UL * tbb::this_task_arena::max_concurrency(),
       1 + std::uint64_t{input.walks} * input.steps / (n + 20000), 4 + spare_bytes / (4 * n)});
  std::vector<List<std::uint32_t>> visits(workers);
  visits[0] = input.visits;

  Starts all_starts(input);
  for (std::uint64_t first = 0; first < input.walks; first += walks_per_batch) {
    const List<std::uint32_t> starts =
        all_starts.take(first, std::min(walks_per_batch, input.walks - first));
    const std::uint64_t turn = 2 * std::min<std::uint64_t>(ceil_div(starts.size() / 2, workers),
                                                           64 * (1 + 256 / input.steps));
    std::atomic<std::uint64_t> next = 0;
    tbb::parallel_for(std::uint64_t{0}, workers, [&](std::uint64_t worker) {
      visits[worker].resize(n, 0);
      for (std::uint64_t at = 0; (at = next.fetch_add(turn)) < starts.size();) {
        const std::span some = std::span(starts).subspan(at, std::min(turn, starts.size() - at));
        PUZZLER_WIDEST(walk)(input, graph, some, visits[worker].data());
      }
    });
  }
  for_pieces(n, 1 << 14, [&](std::size_t first, std::size_t end) {
    for (std::size_t worker = 1; worker < workers; ++worker) {
      for (std::size_t i = first; i < end; ++i) visits[0][i] += visits[worker][i];
    }
  });
  return rank_by_visits(visits[0]);
}

const Engine engine("random_walk.tbb",
                    "interleaves walks over narrow edges, with counters for each thread", solve);

}  // namespace
}  // namespace puzzler::random_walk
#endif
