// The graph turned round, on a device: for each vertex, the sources of its edges, in order.
#pragma once

#include "puzzler/opencl.hpp"
#include "puzzles/rank/puzzle.hpp"

namespace puzzler::rank {

/// Up to this many vertices and edges, a step takes less time than its launches would.
inline constexpr std::uint64_t largest_small_graph = 16384;

class Inlinks {
 public:
  Inlinks(Device& device, const Lists& links);

  void sum_shares(const Buffer<float>& shares, const Buffer<float>& sums) const;

  /// Those of the `links` that were given.
  [[nodiscard]] const Buffer<std::uint64_t>& offsets() const { return offsets_; }
  [[nodiscard]] const Buffer<std::uint32_t>& starts() const { return starts_; }
  [[nodiscard]] const Buffer<std::uint32_t>& sources() const { return sources_; }

 private:
  void find_ends();
  void sort_hubs() const;

  Device& device_;
  Buffer<std::uint64_t> offsets_;
  Buffer<std::uint32_t> starts_;
  Buffer<std::uint32_t> sources_;
  /// The vertices with so many edges that a whole group fetches their shares.
  Buffer<std::uint32_t> hubs_;
};

}  // namespace puzzler::rank
