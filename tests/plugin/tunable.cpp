// Engines for `puzzler tune`.
#include <chrono>
#include <cstdlib>
#include <map>
#include <thread>

#include "puzzler/opencl.hpp"
#include "puzzler/tuning.hpp"
#include "puzzles/random_projection/reference.hpp"

namespace puzzler::random_projection {
namespace {

void nap(std::int64_t milliseconds) {
  std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
}

/// MOOD picks what it does. Those that cheat skip the nap, so would win if they were let through.
Output moody(const Input& input) {
  static std::map<std::string, int> solves;
  const std::string mood = parameter_text("MOOD").value_or("steady");
  const int solve = ++solves[mood];
  if (mood == "crashing") std::abort();
  if (mood == "throwing") throw std::out_of_range("my own exception");
  if (mood == "hanging") nap(100'000);
  if (mood == "slow") nap(700);
  if (mood == "steady") nap(20);
  if (mood == "lucky" && solve > 4) nap(200);
  Output output = plain::solve(input);
  if (mood == "wrong" || (mood == "fickle" && solve > 4) || (mood == "even" && input.n % 2 != 0))
    ++output.totals.back();
  return output;
}

/// Right only if its set-up step saw the same A, and A + B is 7.
std::int64_t read_a(Device& /*device*/) { return parameter("A"); }
Output seven(const Input& input, Device& /*device*/, std::int64_t& a) {
  Output output = plain::solve(input);
  output.totals.back() += a + parameter("B") - 7;
  return output;
}

/// With positive values, each of its variants takes as long as any other.
Output wide(const Input& input) {
  nap(parameter("X") * parameter("Y") * parameter("Z") > 0 ? 10 : 0);
  return plain::solve(input);
}

/// Unless it WRITES, it returns whatever its memory held.
List<std::uint64_t> take_memory(Device& /*device*/) { return List<std::uint64_t>(1 << 14); }
Output forgetful(const Input& input, Device& /*device*/, List<std::uint64_t>& kept) {
  if (parameter("WRITES", 1) != 0) std::ranges::copy(plain::solve(input).totals, kept.begin());
  return {{kept.begin(), kept.begin() + input.n}};
}

/// It has no usual GROUP, and the quicker one is wrong at odd sizes.
Output needy(const Input& input) {
  const bool is_hasty = parameter("GROUP") == 2;
  nap(is_hasty ? 0 : 5);
  Output output = plain::solve(input);
  if (is_hasty) output.totals.back() += input.n % 2;
  return output;
}

const Engine forgetful_engine("random_projection.forgetful", "", "", take_memory, forgetful);
const Engine needy_engine("random_projection.needy", "", needy);
const Engine moody_engine("random_projection.moody", "", moody);
const Engine seven_engine("random_projection.seven", "", "", read_a, seven);
const Tunable seven_tunable("random_projection.seven", {{"A", 1, {1, 2, 3}}, {"B", 1, {1, 4}}});
const Engine wide_engine("random_projection.wide", "", wide);

}  // namespace
}  // namespace puzzler::random_projection
