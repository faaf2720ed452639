// mining: each work-item sieves a vector of nonces; puzzles/mining/sieve.hpp has the method.

#include "mining_shared.h"
#include "portable.cl"

// These are part of the puzzle's definition.
#define NONCE_STEP 0x9E3779B97F4A7C15UL
#define ROUND_STEP 0x9E3779B9U
#define FIRST_DIGEST 1234567801234567UL

// A CPU needs wide vectors. On a GPU, a few nonces share the work of stepping the round constant.
#if IS_CPU
#define LANES 16
typedef uint16 Words;
#define load_words vload16
#define store_words vstore16
#else
#define LANES 4
typedef uint4 Words;
#define load_words vload4
#define store_words vstore4
#endif

// NVIDIA's multiplier works beside its adder. A 1 that the compiler cannot see moves some of the
// work there.
#if PUZZLER_NVIDIA_SM >= 70
#define ONE(range) ((uint)item_count(range, 1))
#else
#define ONE(range) 1
#endif

#define MIX(z, c, p, q) ((((z) << 4) + (p)) ^ ((z) + (c)) ^ (((z) >> 5) + (q)))

ulong digest(ulong nonce, uint4 key, uint rounds) {
  uint a = (uint)nonce;
  uint b = (uint)(nonce >> 32);
  uint c = 0;
  ulong result = FIRST_DIGEST;
  for (uint done = 0; done < rounds; ++done) {
    c += ROUND_STEP;
    a += MIX(b, c, key.s0, key.s1);
    b += MIX(a, c, key.s2, key.s3);
    result = rotate(result, 7UL) + (a & b);
  }
  return result;
}

// One round, with `later` rounds still to come (modulo 64).
void sieve_round(Words* a, Words* b, Words* sum, uint c, uint4 key, uint later, uint one) {
  *a += (*b * (16 * one) + key.s0) ^ (*b * one + c) ^ ((*b >> 5) + key.s1);
  *b += (*a * (16 * one) + key.s2) ^ (*a * one + c) ^ ((*a >> 5) + key.s3);
  const uint bits = 7 * later % 64;
  if (bits >= 32) {
    *sum += (*a & *b) << (bits - 32);
  } else if (bits >= least_rotation) {
    *sum += (*a & *b) >> (32 - bits);
  }
}

// Bit i of the result says whether try `first` + i passes the sieve.
uint sieve(ulong first, uint4 key, uint rounds, uint start, uint limit, uint one) {
  uint low[LANES];
  uint high[LANES];
  for (uint lane = 0; lane < LANES; ++lane) {
    const ulong nonce = (first + lane) * NONCE_STEP;
    low[lane] = (uint)nonce;
    high[lane] = (uint)(nonce >> 32);
  }
  Words a = load_words(0, low);
  Words b = load_words(0, high);
  Words sum = start;

  uint c = 0;
  for (uint later = rounds % 64; later-- > 0;) {
    sieve_round(&a, &b, &sum, c += ROUND_STEP, key, later, one);
  }
  // The rotations repeat every 64 rounds, so unrolling by that makes each shift a constant.
  for (uint block = 0; block < rounds / 64; ++block) {
#pragma unroll
    for (int later = 63; later >= 0; --later) {
      sieve_round(&a, &b, &sum, c += ROUND_STEP, key, later, one);
    }
  }

  uint sums[LANES];
  store_words(sum, 0, sums);
  uint passed = 0;
  for (uint lane = 0; lane < LANES; ++lane) passed |= (uint)(sums[lane] <= limit) << lane;
  return passed;
}

// Makes `tries` tries from `first`, and lowers *found to the offset of each that succeeds.
kernel void search(LaunchRange range, ulong first, uint tries, uint4 key, uint rounds, uint start,
                   uint limit, ulong target, global uint* found) {
  if (!in_range(range)) return;
  for (ulong at = item_index(range, 0) * LANES; at < tries; at += item_count(range, 0) * LANES) {
    uint passed = sieve(first + at, key, rounds, start, limit, ONE(range));
    for (uint offset = (uint)at; passed != 0; ++offset, passed >>= 1) {
      if (passed % 2 != 0 && digest((first + offset) * NONCE_STEP, key, rounds) < target) {
        atomic_min(found, offset);
      }
    }
  }
}
