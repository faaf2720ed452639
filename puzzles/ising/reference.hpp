// The definition of ising, written plainly.
#pragma once

#include "puzzler/log.hpp"
#include "puzzles/ising/puzzle.hpp"

namespace puzzler::ising::plain {

/// Makes one update, and returns the number of clusters.
inline std::uint32_t update(const Input& input, std::uint32_t step, List<std::uint8_t>& spins) {
  const std::uint32_t n = input.n;
  const Hash right(input.seed, Kind::bond_right, step);
  const Hash down(input.seed, Kind::bond_down, step);
  const Hash flip(input.seed, Kind::flip, step);
  constexpr std::uint8_t unreached = 2;
  List<std::uint8_t> next(spins.size(), unreached);
  List<std::uint32_t> pending;

  std::uint32_t clusters = 0;
  for (std::uint32_t smallest = 0; smallest < spins.size(); ++smallest) {
    if (next[smallest] != unreached) continue;
    ++clusters;
    next[smallest] = spins[smallest] ^ flip(smallest) >> 31;
    for (pending.push_back(smallest); !pending.empty();) {
      const std::uint32_t site = pending.back();
      pending.pop_back();
      const std::uint32_t x = site % n;
      const std::uint32_t y = site / n;
      const auto follow = [&](std::uint32_t other, const Hash& bond, bool is_ours) {
        if (next[other] != unreached || spins[other] != spins[site]) return;
        if (bond(is_ours ? site : other) >= input.cutoff) return;
        next[other] = next[site];
        pending.push_back(other);
      };
      follow(y * n + (x + 1) % n, right, true);
      follow(y * n + (x + n - 1) % n, right, false);
      follow((y + 1) % n * n + x, down, true);
      follow((y + n - 1) % n * n + x, down, false);
    }
  }
  spins.swap(next);
  return clusters;
}

inline Output solve(const Input& input) {
  const std::uint32_t sites = input.n * input.n;
  require_memory(sites, 2, fmt::format("ising at n = {}", input.n));
  List<std::uint8_t> spins(sites);
  const Hash first(input.seed, Kind::first_spin, 0);
  for (std::uint32_t site = 0; site < sites; ++site) spins[site] = first(site) % 2;
  List<std::uint32_t> components(input.n);
  for (std::uint32_t step = 0; step < input.n; ++step) {
    components[step] = update(input, step, spins);
    report_progress(step + 1, input.n);
  }
  return {std::move(components)};
}

}  // namespace puzzler::ising::plain
