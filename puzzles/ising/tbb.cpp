// The CPU engine labels a strip of rows on each thread (strip.cpp), and then stitches the strips
// together.
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <numeric>

#include "puzzler/engine.hpp"
#include "puzzles/ising/strip.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::ising {
namespace {

/// Joins trees across the strips' edges, and leaves every tree within one strip again.
class Stitcher {
 public:
  explicit Stitcher(Lattice& lattice) : lattice_(lattice), bonded_(lattice.input.n) {}

  /// Joins row `y` to the one before.
  void stitch(std::uint32_t step, std::uint32_t y) {
    const std::uint32_t n = lattice_.input.n;
    const std::uint32_t before = (y + n - 1) % n;
    const Hash down(lattice_.input.seed, Kind::bond_down, step);
    const auto upper = static_cast<std::uint32_t>(before * lattice_.pitch);
    const auto lower = static_cast<std::uint32_t>(y * lattice_.pitch);
    std::size_t count = 0;
    for (std::uint32_t x = 0; x < n; ++x) {
      bonded_[count] = x;
      const unsigned alike = ~(lattice_.spins[upper + x] ^ lattice_.spins[lower + x]) & 1;
      count += alike & static_cast<unsigned>(down(before * n + x) < lattice_.input.cutoff);
    }
    for (const std::uint32_t x : std::span(bonded_).first(count)) {
      const std::uint32_t a = root_of(upper + x);
      const std::uint32_t b = root_of(lower + x);
      if (a == b) continue;
      lattice_.parents[std::max(a, b)] = std::min(a, b);
      joined_.push_back(std::max(a, b));
    }
  }

  /// Returns how many joins there were.
  std::uint32_t finish() {
    // A tree's new parent was a root at the time, so is either a root still or was joined later.
    std::reverse(joined_.begin(), joined_.end());
    for (const std::uint32_t site : joined_) {
      lattice_.spins[site] = lattice_.spins[lattice_.parents[site]];
      lattice_.parents[site] = site;
    }
    return static_cast<std::uint32_t>(std::exchange(joined_, {}).size());
  }

 private:
  [[nodiscard]] std::uint32_t root_of(std::uint32_t site) const {
    while (lattice_.parents[site] != site) site = lattice_.parents[site];
    return site;
  }

  Lattice& lattice_;
  List<std::uint32_t> bonded_;
  std::vector<std::uint32_t> joined_;
};

Output solve(const Input& input) {
  const std::uint32_t n = input.n;
  const std::size_t pitch = round_up(n, row_step);
  require_memory(n * pitch, 5, fmt::format("ising.tbb at n = {}", n));
  Lattice lattice{input, pitch, List<std::uint32_t>(n * pitch), List<std::uint8_t>(n * pitch)};
  // Stitching is serial, and an edge costs as much as several rows.
  const auto strips = std::clamp<std::uint32_t>(n / 48, 1, tbb::this_task_arena::max_concurrency());
  const auto first_row = [&](std::uint32_t strip) { return strip * n / strips; };
  const Hash first_spin(input.seed, Kind::first_spin, 0);

  List<std::uint32_t> components(n);
  List<std::uint32_t> trees(strips);
  Stitcher stitcher(lattice);
  for (std::uint32_t step = 0; step < n; ++step) {
    const auto run_strip = [&](std::uint32_t strip) {
      const std::uint32_t first = first_row(strip);
      const std::uint32_t end = first_row(strip + 1);
      if (step > 0) spread_spins(lattice, first, end);
      for (std::uint32_t y = first; y < end && step == 0; ++y) {
        for (std::uint32_t x = 0; x < n; ++x)
          lattice.spins[y * pitch + x] = first_spin(y * n + x) % 2 * 2;
      }
      trees[strip] = label_strip(lattice, step, first, end);
    };
    tbb::parallel_for(0U, strips, run_strip, tbb::static_partitioner());
    for (std::uint32_t strip = 0; strip < strips; ++strip) stitcher.stitch(step, first_row(strip));
    components[step] = std::reduce(trees.begin(), trees.end()) - stitcher.finish();
  }
  return {std::move(components)};
}

const Engine engine("ising.tbb", "labels runs of sites by SIMD, a strip to a thread", solve);

}  // namespace
}  // namespace puzzler::ising
