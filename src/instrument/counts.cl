// What a kernel calls to count its work, if PZ_COUNTS is 1.
//
// A sample of the groups count each block that they run. They also trace some of their blocks and
// accesses, from which the host works out what each warp did together. An event has a *mark*, which
// is the same for the items of a warp in the same turn of every loop around it. Its low bits say
// for how many turns it stands, as a power of two. A mark of 0 is not traced.

#if PZ_COUNTS
PZ_INLINE uint pz_mix(uint value) { return (value + 1) * 0x9e3779b9U; }

// One group in each run of 2^shift is sampled. Returns this item's place among theirs, or -1.
PZ_INLINE int pz_sample_place(uint shift) {
  const ulong group = pz_group_number((ulong4)0, (ulong4)0);
  const ulong run = group >> shift;
  const ulong chosen = (ulong)pz_mix(run) << shift >> 32;
  return group - (run << shift) == chosen ? run * pz_local_size() + pz_local_id() : -1;
}

PZ_INLINE uint pz_first_mark(int place) {
  const uint warp = place - (uint)pz_local_id() % pz_warp_items;
  return place < 0 ? 0 : (pz_mix(warp) | 1U << pz_weight_bits) >> pz_weight_bits << pz_weight_bits;
}

// Of turns 2^k to 2^(k+1) - 1 one is traced, which differs from warp to warp.
PZ_INLINE uint pz_turn_mark(uint outer, uint turn) {
  const uint k = 31 - clz(turn | 1);
  if (outer == 0 || (k > 0 && turn - (1U << k) != outer >> (32 - k))) return 0;
  const uint mixed = pz_mix(rotate(outer, 13U) + turn) | 1U << pz_weight_bits;
  return mixed >> pz_weight_bits << pz_weight_bits |
         min((outer & ((1U << pz_weight_bits) - 1)) + k, (1U << pz_weight_bits) - 1);
}

#define PZ_TRACE(probe, mark, pointer)                       \
  if (mark != 0 && pz_events++ < pz_capacity)                \
  pz_trace[(ulong)(pz_events - 1) * pz_sampled + pz_place] = \
      (ulong2)((ulong)(probe) << 32 | mark, pointer)
#endif
