// The check for races, which follows checks.cl in every instrumented program.
//
// Two accesses are ordered only if one item made both, or one group did with a barrier between.
// That does not depend on which came first, so nor does what is found.

// Where an item has got to, as far as one address space is concerned.
typedef struct {
  ulong stamp;  // A cell's generation, item and epoch.
  uint salt;    // Tells this launch's witnesses from older ones.
  uchar local_bits;
  uchar item_bits;
  uchar is_late;  // The epochs have run out, so the group's own accesses count as ordered.
} pz_clock;

#define PZ_LOW_BITS(count) ((1UL << (count)) - 1)

// `launch` has the launch's generation where a cell has, and below that the launch's number.
PZ_INLINE pz_clock pz_start_clock(global ulong* report, ulong launch, ulong4 first, ulong4 groups,
                                  bool is_local) {
  const ulong4 all = pz_all_groups(groups);
  pz_clock clock;
  clock.local_bits = pz_bits_for(pz_local_size());
  clock.item_bits = clock.local_bits + (is_local ? 0 : pz_bits_for(all.x * all.y * all.z));
  if (clock.item_bits > pz_cell_now) {
    clock.item_bits = pz_cell_now;
    pz_flag(report, pz_has_too_many_items);
  }
  clock.stamp =
      launch >> pz_cell_generation << pz_cell_generation |
      (is_local ? pz_local_id() : pz_item_number(first, groups) & PZ_LOW_BITS(clock.item_bits));
  clock.salt = (uint)launch * 0x2545f491 + (is_local ? (uint)pz_group_number(first, groups) : 0);
  clock.is_late = 0;
  return clock;
}

PZ_INLINE void pz_tick(global ulong* report, pz_clock* clock) {
  const ulong next = clock->stamp + (1UL << clock->item_bits);
  clock->is_late = (next >> pz_cell_now & 1) != 0;
  if (PZ_RARELY(clock->is_late)) {
    pz_flag(report, pz_ran_out_of_epochs);
  } else {
    clock->stamp = next;
  }
}

#if PZ_RACES
PZ_INLINE uint pz_sorts(ulong cell, uint field) { return (uint)(cell >> field) & 7; }

PZ_INLINE bool pz_same_value(ulong a, ulong b) { return (uchar)((a ^ b) >> pz_cell_hash) == 0; }

PZ_INLINE bool pz_clash(uint sort, uint sorts, bool same_value) {
  if (sort == pz_writes) return sorts != pz_writes || !same_value;
  return (sorts & pz_writes) != 0 || (sort != 0 && (sorts & ~sort) != 0);
}

// Whether nothing orders the access that `cell` names with `mine`.
PZ_INLINE bool pz_unordered(ulong cell, ulong mine, pz_clock clock) {
  const ulong change = (cell ^ mine) & PZ_LOW_BITS(pz_cell_now);
  if ((change & PZ_LOW_BITS(clock.item_bits)) >> clock.local_bits != 0) return true;
  return change != 0 && change >> clock.item_bits == 0 && !clock.is_late;
}

// A cell names only one access. Another that a report might need is left in a small table, where it
// may be overwritten.
PZ_INLINE volatile global ulong* pz_witness(global ulong* witnesses, ulong key) {
  return witnesses + 2 * ((key * 0x9e3779b97f4a7c15UL >> 40) % pz_witnesses);
}

// What an earlier `cell` becomes after the access `mine`, or 0 if they race. `unnamed` gets the
// access that it then does not name, if that matters.
PZ_INLINE ulong pz_next_cell(ulong cell, ulong mine, pz_clock clock, bool is_one_group,
                             ulong* unnamed) {
  if ((cell ^ mine) >> pz_cell_generation != 0) return mine;
  const ulong change = (cell ^ mine) & PZ_LOW_BITS(pz_cell_now);
  if (is_one_group && change >> clock.item_bits != 0) return mine;
  const uint sort = pz_sorts(mine, pz_cell_now);
  const ulong sorts = mine & 63UL << pz_cell_now;
  const bool same_value = pz_same_value(cell, mine);
  const bool same_epoch = change >> clock.item_bits == 0 && !clock.is_late;
  const bool other_groups =
      !is_one_group && ((change & PZ_LOW_BITS(clock.item_bits)) >> clock.local_bits != 0 ||
                        (cell >> pz_cell_many_groups & 1) != 0);
  if (other_groups || (same_epoch && (change != 0 || (cell >> pz_cell_many_items & 1) != 0))) {
    if (pz_clash(sort, pz_sorts(cell, other_groups ? pz_cell_ever : pz_cell_now), same_value))
      return 0;
    *unnamed = mine;
    return cell | sorts | 1UL << (other_groups ? pz_cell_many_groups : pz_cell_many_items);
  }

  // Having had two values, the place can agree with no other item's write.
  const bool was_written = (pz_sorts(cell, pz_cell_ever) & pz_writes) != 0;
  const ulong varies = sort == pz_writes && was_written && !same_value ? pz_is_atomic : 0;
  const ulong ever = (cell & 7UL << pz_cell_ever) | varies << pz_cell_ever;
  if (!same_epoch) {
    if (sort < pz_sorts(cell, pz_cell_now)) *unnamed = cell;
    return mine | ever;
  }
  const uint now = pz_sorts(cell, pz_cell_now);
  return (sort > now || varies ? mine : cell) | sorts | ever |
         (now | ((now & pz_writes) != 0 ? varies : 0UL)) << pz_cell_now;
}

PZ_APART void pz_report_race(global ulong* report, global ulong* witnesses, pz_clock clock,
                             ulong item, uint site, uint region, long offset, ulong key, ulong cell,
                             ulong mine) {
  volatile global ulong* const witness = pz_witness(witnesses, key);
  const uint sort = pz_sorts(mine, pz_cell_now);
  ulong other = cell;
  if (!pz_unordered(other, mine, clock) || !pz_clash(sort, pz_sorts(other, pz_cell_now), false)) {
    other = witness[0];
    if ((other ^ witness[1]) != key || !pz_unordered(other, mine, clock) ||
        !pz_clash(sort, pz_sorts(other, pz_cell_now), false)) {
      other = 0;
    }
  }
  pz_record(report, site + (other == 0), item, region, offset,
            other == 0
                ? 0
                : (other & PZ_LOW_BITS(clock.item_bits)) | other >> pz_cell_mark << pz_cell_mark);
}

PZ_INLINE void pz_leave_witness(global ulong* witnesses, ulong key, ulong access) {
  volatile global ulong* const witness = pz_witness(witnesses, key);
  witness[0] = access;
  witness[1] = access ^ key;
}

// Notes an access to `count` cells, which cover 2^shift bytes each. A write is of at most 8 bytes,
// which are in `value`. `what` has the site, and above it the region's number. A stale cell does no
// harm: either it already covers this access, or the exchange fails.
#define PZ_RACES_IN(space, is_one_group)                                                      \
  PZ_APART PZ_OVERLOADED void pz_race(                                                        \
      global ulong* report, global ulong* witnesses, pz_clock clock, ulong item, uint access, \
      ulong what, long offset, space ulong* place, uint count, uint shift, ulong value) {     \
    const ulong mask = ~0UL >> (64 - (8 << shift));                                           \
    _Pragma("unroll 1") do {                                                                  \
      const ulong part = value & mask;                                                        \
      const uint hash = ((uint)part + (uint)(part >> 32) * 0x85ebca6bU) * 0x9e3779b1U >> 24;  \
      const ulong mine = clock.stamp | (ulong)(access | hash << (pz_cell_hash - 32)) << 32;   \
      const ulong key = (ulong)place ^ (ulong)clock.salt << 32;                               \
      for (ulong cell = *place;;) {                                                           \
        ulong unnamed = 0;                                                                    \
        const ulong next = pz_next_cell(cell, mine, clock, is_one_group, &unnamed);           \
        if (PZ_RARELY(next == 0)) {                                                           \
          pz_report_race(report, witnesses, clock, item, (uint)what, what >> 32, offset, key, \
                         cell, mine);                                                         \
          return;                                                                             \
        }                                                                                     \
        if (next == cell) break;                                                              \
        const ulong found = atom_cmpxchg(place, cell, next);                                  \
        if (found == cell && unnamed != 0) pz_leave_witness(witnesses, key, unnamed);         \
        if (found == cell) break;                                                             \
        cell = found;                                                                         \
      }                                                                                       \
      ++place;                                                                                \
      offset += 1 << shift;                                                                   \
      value >>= 8 << shift & 63;                                                              \
    }                                                                                         \
    while (--count != 0)                                                                      \
      ;                                                                                       \
  }
PZ_RACES_IN(global, clock.item_bits == clock.local_bits)
PZ_RACES_IN(local, true)

#define PZ_RACE(clock, sort, mark, site, region, offset, cells, at, bytes, shift, value) \
  pz_race(pz_report, pz_tables, clock, pz_this_item,                                     \
          (sort) << (pz_cell_now - 32) | (sort) << (pz_cell_ever - 32) |                 \
              (mark) << (pz_cell_mark - 32),                                             \
          (ulong)(region) << 32 | (site), offset, (cells) + ((ulong)(at) >> (shift)),    \
          ((bytes)-1 >> (uint)(shift)) + 1, shift, value)
#else
#define PZ_RACE(clock, sort, mark, site, region, offset, cells, at, bytes, shift, value)
#endif
