// The generator and the checks.
#include "puzzles/mining/puzzle.hpp"

#include <cmath>

#include "puzzler/puzzle.hpp"
#include "puzzles/mining/reference.hpp"
#include "puzzles/shared/schedules.hpp"

namespace puzzler::mining {

std::uint64_t digest(const Input& input, std::uint64_t nonce) {
  return plain::digest_of(input, nonce);
}

namespace {

constexpr double seconds_per_round = 2.5e-9;

Input generate(std::uint32_t scale, Random& random) {
  const double n = scale;
  Input input{scale <= 4 ? UINT64_MAX : static_cast<std::uint64_t>(0x1p64 / (n * n)),
              List<std::uint32_t>(4), 4 + static_cast<std::uint32_t>(std::sqrt(n))};
  random.fill(input.key);
  return input;
}

void validate(const Input& input) {
  if (input.key.size() != 4) {
    fail(ErrorKind::input, "key has {} words, but must have 4", input.key.size());
  }
  if (input.target == 0) fail(ErrorKind::input, "target is 0, and no digest is below that");
  if (input.rounds > 5) return;
  constexpr std::uint64_t tries = 65536;
  for (std::uint64_t j = 0; j < tries; ++j) {
    if (digest(input, j * nonce_step) < input.target) return;
  }
  fail(ErrorKind::input,
       "target is {}, which is out of reach when rounds is {}: none of {} scattered nonces has a "
       "digest below it",
       input.target, input.rounds, tries);
}

void judge(const Input& input, const Output& got, Check& check) {
  if (const std::uint64_t found = digest(input, got.nonce); found >= input.target) {
    check.reject(fmt::format("the digest of the nonce {} is {}, which is not below the target {}",
                             got.nonce, found, input.target));
  }
}

const Puzzle<Input, Output> puzzle({
    .name = "mining",
    .summary = "find a nonce whose keyed digest is below a target",
    .year = 2017,
    .generate = generate,
    .validate = validate,
    .reference = plain::solve,
    .reference_seconds =
        [](const Input& input) { return expected_work(input) * seconds_per_round; },
    .accept = [](const Input& input, const Output& /*expected*/, const Output& got,
                 Check& check) { judge(input, got, check); },
    .sample = [](const Input& input, const Output& got, Random& /*random*/,
                 Check& check) { judge(input, got, check); },
    .sample_seconds = [](const Input& input) { return input.rounds * seconds_per_round; },
    .sample_is_complete = true,
    .schedule = schedule::superlinear,
});

}  // namespace
}  // namespace puzzler::mining
