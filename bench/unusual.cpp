// The fast engines on inputs that the generators do not make, checked against each other.
// Any argument limits the run to one puzzle.
#include "base/text.hpp"
#include "bench/harness.hpp"
#include "puzzles/edit_distance/puzzle.hpp"
#include "puzzles/gaussian_blur/puzzle.hpp"
#include "puzzles/heat_world/puzzle.hpp"
#include "puzzles/hold_time/puzzle.hpp"
#include "puzzles/integral/puzzle.hpp"
#include "puzzles/ising/puzzle.hpp"
#include "puzzles/ising_spin/puzzle.hpp"
#include "puzzles/julia/puzzle.hpp"
#include "puzzles/logic_sim/puzzle.hpp"
#include "puzzles/random_walk/puzzle.hpp"
#include "puzzles/rank/puzzle.hpp"

namespace puzzler::bench {
namespace {

template <class Input>
Input generated(const char* puzzle, std::uint32_t n) {
  return std::any_cast<Input>(generate_input(find_puzzle(puzzle), n, 1).body);
}

std::any noise(double variance, std::uint32_t w, std::uint32_t h, Random& random) {
  return gaussian_blur::Input{variance, w, h, random_bytes(std::size_t{w} * h, random)};
}

std::any dense_heat(Random& random) {
  auto input = generated<heat_world::Input>("heat_world", 4096);
  for (float& heat : input.heat) heat = static_cast<float>(2 * random.real() - 1);
  return input;
}

/// Four letters, with one in `rarity` changed, dropped or added.
std::any mutated(std::size_t length, std::size_t period, std::uint32_t rarity, Random& random) {
  edit_distance::Input input;
  for (std::size_t i = 0; i < length; ++i) {
    input.a.push_back(i < period ? random.next() % 4 : input.a[i - period]);
    const std::uint32_t fate = random.next() % (3 * rarity);
    if (fate < 2) input.b.push_back(random.next() % 4);
    if (fate != 0 && fate != 2) input.b.push_back(input.a.back());
  }
  return input;
}

std::any chain(Random& random) {
  constexpr std::uint32_t count = 200001;
  hold_time::Input input{1, {}};
  for (std::uint32_t i = 1; i <= count; ++i) {
    input.elements.items.insert(input.elements.items.end(),
                                {random.next() % 1000, i % count, i % count});
    input.elements.end_list();
  }
  return input;
}

std::any scattered_delays(Random& random) {
  auto input = generated<hold_time::Input>("hold_time", 10000000);
  for (std::size_t i = 0; i < input.elements.size(); ++i) {
    input.elements.items[input.elements.offsets[i]] = 1000000 + random.next() % 1000000;
  }
  return input;
}

/// Targets fall off as a power, so that a few vertices have much of the graph linking to them.
std::any hubs(Random& random) {
  auto input = generated<rank::Input>("rank", 1000000);
  for (std::uint32_t& target : input.links.items)
    target = static_cast<std::uint32_t>(std::pow(1e6, random.real())) - 1;
  input.epsilon = 1e-6F;
  return input;
}

/// So steep that the rounding of y matters, and every point must be visited.
std::any sharp_peak(Random& /*random*/) {
  return integral::Input{1000, {0, 0, 0}, {90, 80, 1, 1, 90, 80, 80, 1, 90}, {1, 1, 1}};
}

std::any many_small_runs(Random& /*random*/) {
  auto input = generated<ising_spin::Input>("ising_spin", 64);
  input.runs = 10000;
  return input;
}

template <std::uint32_t N, std::uint32_t Ticks>
std::any clocked(Random& /*random*/) {
  auto input = generated<logic_sim::Input>("logic_sim", N);
  input.ticks = Ticks;
  return input;
}

std::any gate_chain(Random& random) {
  auto input = generated<logic_sim::Input>("logic_sim", 3000);
  input.left.resize(200000);
  input.right.resize(200000);
  for (std::int32_t gate = 0; gate < 200000; ++gate) {
    input.left[gate] = 2999 + gate;
    input.right[gate] = static_cast<std::int32_t>(random.next() % 3000);
  }
  for (std::int32_t& feed : input.feeds) feed = static_cast<std::int32_t>(random.next() % 203000);
  return input;
}

/// Degrees from 1 to 63. Half of the edges lead to ten vertices.
template <std::uint32_t N>
std::any hot_vertices(Random& random) {
  random_walk::Input input{random.next(), 30000, 30000, {}, {}, List<std::uint32_t>(N, 0)};
  for (std::uint32_t i = 0; i < N; ++i) {
    input.labels.push_back(i);
    for (std::uint32_t left = 1 + random.next() % 63; left > 0; --left)
      input.targets.items.push_back(random.next() % (left % 2 == 0 ? 10 : N));
    input.targets.end_list();
  }
  return input;
}

struct Case {
  const char* puzzle;
  const char* title;
  std::any (*make)(Random&);
};

const std::vector<Case> cases{
    {"gaussian_blur", "8192 x 8192, variance 0.01",
     [](Random& r) { return noise(0.01, 8192, 8192, r); }},
    {"gaussian_blur", "8192 x 8192, variance 150",
     [](Random& r) { return noise(150, 8192, 8192, r); }},
    {"gaussian_blur", "8192 x 8192, variance 10^6",
     [](Random& r) { return noise(1e6, 8192, 8192, r); }},
    {"gaussian_blur", "3 x 4000000, variance 10",
     [](Random& r) { return noise(10, 3, 4000000, r); }},
    {"heat_world", "n = 4096, heat everywhere", dense_heat},
    {"edit_distance", "500000 unrelated bytes",
     [](Random& r) {
       return std::any(edit_distance::Input{random_bytes(500000, r), random_bytes(500000, r)});
     }},
    {"edit_distance", "10^6 of four letters, 1% edited",
     [](Random& r) { return mutated(1000000, 1000000, 100, r); }},
    {"edit_distance", "the same, repeating every 1000",
     [](Random& r) { return mutated(1000000, 1000, 100, r); }},
    {"hold_time", "a chain of 200000 gates", chain},
    {"hold_time", "n = 10^7, a million delays", scattered_delays},
    {"integral", "r = 1000, a sharp peak", sharp_peak},
    {"ising", "n = 1000, at the critical cutoff",
     [](Random& r) {
       return std::any(ising::Input{1000, r.next(), 2515933592});
     }},
    {"ising", "n = 1000, nearly every bond",
     [](Random& r) {
       return std::any(ising::Input{1000, r.next(), 4000000000});
     }},
    {"ising_spin", "n = 64, with 10000 runs", many_small_runs},
    {"julia", "8000 x 5333, parabolic c = -0.75",
     [](Random& /*r*/) {
       return std::any(julia::Input{8000, 5333, -0.75F, 0, 8000});
     }},
    {"logic_sim", "n = 3000, 2^32 - 1 ticks", clocked<3000, UINT32_MAX>},
    {"logic_sim", "n = 10^6, 1000 ticks", clocked<1000000, 1000>},
    {"logic_sim", "n = 3000, a chain of 200000 gates", gate_chain},
    {"random_walk", "30000 uneven vertices, ten hot", hot_vertices<30000>},
    {"random_walk", "10^6 uneven vertices, ten hot", hot_vertices<1000000>},
    {"rank", "n = 10^6, with hubs", hubs},
};

void time_cases(std::string_view only) {
  print_head({"Puzzle", "Input", "`.opt` picks", "`.tbb`", "`.opencl`"}, 3);
  for (const Case& one : cases) {
    if (!only.empty() && only != one.puzzle) continue;
    Random random(1);
    const Document input = input_of(one.puzzle, one.make(random));
    const Timed host = time_engine("tbb", input, 3);
    const Timed device = time_engine("opencl", input, 3);
    require_agreement(input, host.output, device.output);
    print_row({one.puzzle, one.title, picks_host(input) ? "`.tbb`" : "`.opencl`",
               time_cell(host.seconds), time_cell(device.seconds)});
  }
}

}  // namespace
}  // namespace puzzler::bench

int main(int argc, char** argv) {
  return puzzler::bench::run([&] { puzzler::bench::time_cases(argc > 1 ? argv[1] : ""); });
}
