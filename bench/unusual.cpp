// The fast engines on inputs that the generators do not make, checked against each other.
// Any argument limits the run to one puzzle.
#include "bench/harness.hpp"
#include "core/text.hpp"
#include "puzzles/edit_distance/puzzle.hpp"
#include "puzzles/gaussian_blur/puzzle.hpp"
#include "puzzles/heat_world/puzzle.hpp"
#include "puzzles/hold_time/puzzle.hpp"
#include "puzzles/integral/puzzle.hpp"
#include "puzzles/ising/puzzle.hpp"
#include "puzzles/rank/puzzle.hpp"

namespace puzzler::bench {
namespace {

std::any noise(double variance, std::uint32_t w, std::uint32_t h, Random& random) {
  return gaussian_blur::Input{variance, w, h, random_bytes(std::size_t{w} * h, random)};
}

std::any dense_heat(Random& random) {
  auto input =
      std::any_cast<heat_world::Input>(generate_input(find_puzzle("heat_world"), 4096, 1).body);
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
  auto input =
      std::any_cast<hold_time::Input>(generate_input(find_puzzle("hold_time"), 10000000, 1).body);
  for (std::size_t i = 0; i < input.elements.size(); ++i) {
    input.elements.items[input.elements.offsets[i]] = 1000000 + random.next() % 1000000;
  }
  return input;
}

/// Targets fall off as a power, so that a few vertices have much of the graph linking to them.
std::any hubs(Random& random) {
  auto input = std::any_cast<rank::Input>(generate_input(find_puzzle("rank"), 1000000, 1).body);
  for (std::uint32_t& target : input.links.items)
    target = static_cast<std::uint32_t>(std::pow(1e6, random.real())) - 1;
  input.epsilon = 1e-6F;
  return input;
}

/// So steep that the rounding of y matters, and every point must be visited.
std::any sharp_peak(Random& /*random*/) {
  return integral::Input{1000, {0, 0, 0}, {90, 80, 1, 1, 90, 80, 80, 1, 90}, {1, 1, 1}};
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
    {"rank", "n = 10^6, with hubs", hubs},
};

void time_cases(std::string_view only) {
  fmt::print("{:<14} {:<34} {:>9} {:>9}\n", "puzzle", "input", ".tbb", ".opencl");
  for (const Case& one : cases) {
    if (!only.empty() && only != one.puzzle) continue;
    Random random(1);
    const Document input = input_of(one.puzzle, one.make(random));
    const Timed host = time_engine("tbb", input, 3);
    const Timed device = time_engine("opencl", input, 3);
    require_agreement(input, host.output, device.output);
    fmt::print("{:<14} {:<34} {:>9} {:>9}\n", one.puzzle, one.title, format_seconds(host.seconds),
               format_seconds(device.seconds));
  }
}

}  // namespace
}  // namespace puzzler::bench

int main(int argc, char** argv) {
  return puzzler::bench::run([&] { puzzler::bench::time_cases(argc > 1 ? argv[1] : ""); });
}
