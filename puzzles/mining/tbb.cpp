// The CPU engine runs the cipher on several vectors of nonces at once, which hides its latency, and
// keeps only sieve.hpp's estimate of each digest, so that all its arithmetic is in 32-bit lanes.
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <array>
#include <optional>

#include "puzzler/engine.hpp"
#include "puzzles/mining/earliest.hpp"
#include "puzzles/mining/sieve.hpp"
#include "puzzles/shared/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "puzzles/mining/tbb.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace puzzler::mining::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Words = hn::CappedTag<std::uint32_t, 16>;
using Vector = hn::Vec<Words>;

constexpr std::size_t vectors = 3;
using Lanes = std::array<std::uint32_t, vectors * hn::MaxLanes(Words())>;

HWY_INLINE Vector mix(Vector z, Vector c, Vector p, Vector q) {
  return hn::Xor(hn::Xor(hn::Add(hn::ShiftLeft<4>(z), p), hn::Add(z, c)),
                 hn::Add(hn::ShiftRight<5>(z), q));
}

/// The sieve's sums for the tries from `first` on.
HWY_INLINE void estimate(const Input& input, Sieve sieve, std::uint64_t first, Lanes& sums) {
  const Words words;
  const std::size_t lanes = hn::Lanes(words);
  Lanes low;
  Lanes high;
  for (std::size_t i = 0; i < vectors * lanes; ++i) {
    low[i] = static_cast<std::uint32_t>((first + i) * nonce_step);
    high[i] = static_cast<std::uint32_t>((first + i) * nonce_step >> 32);
  }
  std::array<Vector, vectors> a;
  std::array<Vector, vectors> b;
  std::array<Vector, vectors> sum;
  for (std::size_t v = 0; v < vectors; ++v) {
    a[v] = hn::LoadU(words, &low[v * lanes]);
    b[v] = hn::LoadU(words, &high[v * lanes]);
    sum[v] = hn::Set(words, sieve.start);
  }

  const std::array key{hn::Set(words, input.key[0]), hn::Set(words, input.key[1]),
                       hn::Set(words, input.key[2]), hn::Set(words, input.key[3])};
  Vector c = hn::Zero(words);
  for (std::uint32_t later = input.rounds; later-- > 0;) {
    c = hn::Add(c, hn::Set(words, round_step));
    for (std::size_t v = 0; v < vectors; ++v) a[v] = hn::Add(a[v], mix(b[v], c, key[0], key[1]));
    for (std::size_t v = 0; v < vectors; ++v) b[v] = hn::Add(b[v], mix(a[v], c, key[2], key[3]));
    const int bits = static_cast<int>(rotation(later));
    if (bits >= 32) {
      for (std::size_t v = 0; v < vectors; ++v) {
        sum[v] = hn::Add(sum[v], hn::ShiftLeftSame(hn::And(a[v], b[v]), bits - 32));
      }
    } else if (bits >= static_cast<int>(least_rotation)) {
      for (std::size_t v = 0; v < vectors; ++v) {
        sum[v] = hn::Add(sum[v], hn::ShiftRightSame(hn::And(a[v], b[v]), 32 - bits));
      }
    }
  }
  for (std::size_t v = 0; v < vectors; ++v) hn::StoreU(sum[v], words, &sums[v * lanes]);
}

/// Makes the tries from `first` up to at least `end`, or as far as one that succeeds.
void search(const Input& input, std::uint64_t first, std::uint64_t end, Earliest& earliest) {
  const Sieve sieve = make_sieve(input);
  const std::size_t at_once = vectors * hn::Lanes(Words());
  for (; first < end && !earliest.found_before(first); first += at_once) {
    Lanes sums;
    estimate(input, sieve, first, sums);
    for (std::size_t i = 0; i < at_once; ++i) {
      if (sums[i] <= sieve.limit && digest(input, (first + i) * nonce_step) < input.target) {
        return earliest.offer(first + i);
      }
    }
  }
}

}  // namespace puzzler::mining::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace puzzler::mining {
namespace {

Output solve(const Input& input) {
  if (const std::optional<Output> output = try_one_by_one(input)) return *output;
  constexpr std::uint64_t whole_vectors = 48;
  constexpr std::uint64_t rounds_per_turn = 1 << 17;
  const std::uint64_t turn =
      (rounds_per_turn / whole_vectors / (input.rounds + std::uint64_t{2}) + 1) * whole_vectors;
  std::atomic<std::uint64_t> next = 0;
  Earliest earliest;
  const auto take_turns = [&](int /*thread*/) {
    for (std::uint64_t first = 0; !earliest.found_before(first = next.fetch_add(turn));) {
      PUZZLER_WIDEST(search)(input, first, first + turn, earliest);
    }
  };
  const bool is_short = expected_work(input) < rounds_per_turn;
  tbb::parallel_for(0, is_short ? 1 : tbb::this_task_arena::max_concurrency(), take_turns);
  return {earliest.attempt() * nonce_step};
}

const Engine engine("mining.tbb", "sieves vectors of nonces in 32-bit lanes, on every thread",
                    solve);

}  // namespace
}  // namespace puzzler::mining
#endif
