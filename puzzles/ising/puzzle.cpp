// The definition: generator, validation and reference.
#include "puzzles/ising/puzzle.hpp"

#include <cmath>

#include "puzzler/log.hpp"
#include "puzzler/puzzle.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::ising {
namespace {

Input generate(std::uint32_t n, Random& random) {
  square_cells("ising", n);
  const std::uint32_t seed = random.next();
  return {n, seed, static_cast<std::uint32_t>(std::ceil((0.2 * random.real() + 0.4) * 0x1p32))};
}

void validate(const Input& input) {
  if (input.n > 65535) fail(ErrorKind::input, "n is {}, but must be at most 65535", input.n);
}

/// Makes one update, and returns the number of clusters.
std::uint32_t update(const Input& input, std::uint32_t step, List<std::uint8_t>& spins) {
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

Output reference(const Input& input) {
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

const Puzzle<Input, Output> puzzle({
    .name = "ising",
    .summary = "count the clusters in Swendsen-Wang updates of an Ising lattice",
    .generate = generate,
    .validate = validate,
    .reference = reference,
    .reference_seconds = [](const Input& input) { return 3e-8 * std::pow(input.n, 3); },
    .check_shape =
        [](const Input& input, const Output& output, Check& check) {
          check.length("components", input.n, output.components.size());
        },
    .schedule = [](double step, double u) { return 20 + 20 * step + 5 * u; },
});

}  // namespace
}  // namespace puzzler::ising
