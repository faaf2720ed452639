#include "bench/survey/floors.hpp"

#include <cmath>
#include <map>

#include "puzzles/hold_time/puzzle.hpp"
#include "puzzles/ising_spin/puzzle.hpp"
#include "puzzles/mining/puzzle.hpp"
#include "puzzles/rank/puzzle.hpp"

namespace puzzler::bench {
namespace {

/// The elements that are nearer to a register than the answer, all of which a search must look at.
double elements_within(const hold_time::Input& input, std::uint32_t shortest) {
  std::vector<bool> seen(input.elements.size());
  std::map<std::uint64_t, std::vector<std::uint32_t>> by_distance;
  for (std::uint32_t i = 0; i < input.registers; ++i) by_distance[0].push_back(i);
  double count = 0;
  while (!by_distance.empty() && by_distance.begin()->first + 1 < shortest) {
    const auto nearest = by_distance.extract(by_distance.begin());
    for (const std::uint32_t element : nearest.mapped()) {
      if (seen[element]) continue;
      seen[element] = true;
      ++count;
      const std::span list = input.elements[element];
      std::vector<std::uint32_t>& further = by_distance[nearest.key() + list[0]];
      further.insert(further.end(), list.begin() + 1, list.end());
    }
  }
  return count;
}

template <class T>
const T& body_of(const Document& document) {
  return std::any_cast<const T&>(document.body);
}

}  // namespace

std::vector<Term> floor_terms(const Document& input, const Document& answer) {
  const std::string& puzzle = input.puzzle->name;
  const double n = input.scale;
  if (puzzle == "decompose") {
    return {{"n exchanges", n, &Rates::exchange},
            {"n³/384 device bytes", n * n * n / 384, &Rates::device_byte}};
  }
  if (puzzle == "edit_distance") return {{"2n host bytes", 2 * n, &Rates::host_byte}};
  if (puzzle == "gaussian_blur") return {{"2n² host bytes", 2 * n * n, &Rates::host_byte}};
  if (puzzle == "heat_world") {
    return {{"12n² host bytes", 12 * n * n, &Rates::host_byte},
            {"n exchanges", n, &Rates::exchange}};
  }
  if (puzzle == "hold_time") {
    const double near = elements_within(body_of<hold_time::Input>(input),
                                        body_of<hold_time::Output>(answer).shortest);
    return {{"2 host misses for each gate nearer than the answer", 2 * near, &Rates::host_miss}};
  }
  if (puzzle == "integral") return {{"a round trip", 1, &Rates::round_trip}};
  if (puzzle == "ising") {
    return {{"n launches", n, &Rates::launch},
            {"30n³ instructions", 30 * n * n * n, &Rates::instruction}};
  }
  if (puzzle == "ising_spin") {
    const double updates = n * n * n * body_of<ising_spin::Input>(input).runs;
    return {{"5 instructions for each update", 5 * updates, &Rates::instruction}};
  }
  if (puzzle == "julia") return {{"⅔n² bus bytes", n * n * 2 / 3, &Rates::bus_byte}};
  if (puzzle == "logic_sim") {
    return {{"a round trip", 1, &Rates::round_trip},
            {"2√n passes of n²/8 device bytes", std::pow(n, 2.5) / 4, &Rates::device_byte}};
  }
  if (puzzle == "mining") {
    const auto tries =
        static_cast<double>(mining::tries_to_reach(body_of<mining::Output>(answer).nonce));
    return {{"12 instructions for each round", 12 * tries * body_of<mining::Input>(input).rounds,
             &Rates::instruction}};
  }
  if (puzzle == "random_projection") return {{"n² local loads", n * n, &Rates::local_load}};
  if (puzzle == "random_walk") return {{"n² gathers", n * n, &Rates::gather}};
  if (puzzle == "rank") {
    const auto edges = static_cast<double>(body_of<rank::Input>(input).links.items.size());
    return {{"4 bus bytes for each edge", 4 * edges, &Rates::bus_byte},
            {"20 gathers for each", 20 * edges, &Rates::gather}};
  }
  fail(ErrorKind::usage, "no floor has been worked out for {}", puzzle);
}

}  // namespace puzzler::bench
