// What instrumented kernels call. The layer defines these as 0 or 1:
//
//   PZ_RACES, PZ_UNINIT, PZ_ARITH   the checks
//   PZ_IS_CPU    the sort of device
//   PZ_GROUPS    there is room to watch local memory and barriers
//   PZ_ALIASED   a buffer that the kernel only reads may overlap one that it writes
//
// and PZ_GROUP as nothing, or as an attribute that fixes the group's size. Bounds are always
// checked, since a stray access would also stray from its shadow.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

#define PZ_INLINE static inline __attribute__((always_inline))
#define PZ_APART static __attribute__((noinline))
#define PZ_RARELY(condition) __builtin_expect(condition, 0)
#define PZ_SLOTS (PZ_GROUPS && (PZ_RACES || PZ_UNINIT))
#define PZ_VOTES (PZ_GROUPS && PZ_RACES)
#define PZ_BOTH_FENCES (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

// A GPU needs a loop unrolled to keep its arrays in registers. With shadows, a CPU would only take
// minutes to compile it.
#define PZ_UNROLLS (!PZ_IS_CPU || !(PZ_RACES || PZ_UNINIT))

// A struct may be copied as words, whatever its members are.
#define PZ_LOOSE(type) typedef type __attribute__((may_alias)) pz_##type;
#define PZ_LOOSE_VECTORS(type) \
  PZ_LOOSE(type)               \
  PZ_LOOSE(type##2) PZ_LOOSE(type##3) PZ_LOOSE(type##4) PZ_LOOSE(type##8) PZ_LOOSE(type##16)
PZ_LOOSE_VECTORS(uchar)
PZ_LOOSE_VECTORS(ushort)
PZ_LOOSE_VECTORS(uint)
PZ_LOOSE_VECTORS(ulong)
PZ_LOOSE_VECTORS(float)
#ifdef cl_khr_fp64
PZ_LOOSE_VECTORS(double)
#endif
#ifdef cl_khr_fp16
PZ_LOOSE_VECTORS(half)
#endif

// ---- Work-items ---------------------------------------------------------------------------------

PZ_INLINE ulong pz_local_id(void) {
  return (uint)(get_local_id(0) +
                get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)));
}

PZ_INLINE ulong pz_local_size(void) {
  return (uint)(get_local_size(0) * get_local_size(1) * get_local_size(2));
}

PZ_INLINE uint pz_bits_for(ulong count) { return 64 - (uint)clz(count - 1); }

// `groups` is 0 unless the launch is a piece of a larger one.
PZ_INLINE ulong4 pz_all_groups(ulong4 groups) {
  return groups.x != 0 ? groups
                       : (ulong4)(get_num_groups(0), get_num_groups(1), get_num_groups(2), 0);
}

PZ_INLINE ulong pz_group_number(ulong4 first, ulong4 groups) {
  const ulong4 all = pz_all_groups(groups);
  return first.x + get_group_id(0) +
         all.x * (first.y + get_group_id(1) + all.y * (first.z + get_group_id(2)));
}

// The group's number, and below it the item's within the group.
PZ_INLINE ulong pz_item_number(ulong4 first, ulong4 groups) {
  return pz_group_number(first, groups) << pz_bits_for(pz_local_size()) | pz_local_id();
}

// ---- Reports ------------------------------------------------------------------------------------

PZ_INLINE void pz_flag(global ulong* report, uint flag) {
  volatile global uint* const flags = (volatile global uint*)(report + pz_header_flags);
  if ((*flags & flag) == 0) atomic_or(flags, flag);
}

PZ_APART void pz_record(global ulong* report, uint site, ulong item, ulong region, ulong first,
                        ulong second) {
  global ulong* const record = report + pz_records_at + site * pz_record_words;
  volatile global uint* const count = (volatile global uint*)(record + pz_count);
  if (*count >= pz_max_count || atomic_inc(count) != 0) return;
  record[pz_item] = item;
  record[pz_object] = region;
  record[pz_first] = first;
  record[pz_second] = second;
  pz_flag(report, pz_has_faults);
}

#define PZ_FAULT(site, region, first, second) \
  pz_record(pz_report, site, pz_own_item, region, first, second)

PZ_INLINE void pz_note_group(global ulong* report) {
  if ((get_group_id(0) | get_group_id(1) | get_group_id(2) | pz_local_id()) != 0) return;
  report[pz_header_group] = get_local_size(0);
  report[pz_header_group + 1] = get_local_size(1);
  report[pz_header_group + 2] = get_local_size(2);
}

// ---- Bounds -------------------------------------------------------------------------------------

// A pointer is an offset, plus its region's number in the top 16 bits unless that is known.
#define PZ_TAG(region) ((long)(region) << 48)
#define PZ_REGION(pointer) ((uint)((ulong)((pointer) + (1L << 47)) >> 48))
#define PZ_OFFSET(pointer) ((long)((ulong)(pointer) << 16) >> 16)

PZ_INLINE bool pz_fits(long offset, ulong bytes, ulong size) {
  return (ulong)offset < (size >= bytes ? size - bytes + 1 : 0);
}

// A loop that ends on what it reads may never end once it has strayed.
enum { pz_max_strays = 1 << 16 };

// ---- Arithmetic ---------------------------------------------------------------------------------

#define PZ_SUM_OVERFLOWS(type, a, b, sum) ((type)(((a) ^ (sum)) & ((b) ^ (sum))) < 0)
#define PZ_DIFFERENCE_OVERFLOWS(type, a, b, rest) ((type)(((a) ^ (b)) & ((a) ^ (rest))) < 0)
#define PZ_PRODUCT_OVERFLOWS(type, a, b, product) PZ_PRODUCT_##type(a, b, product)
#define PZ_PRODUCT_int(a, b, product) ((long)(int)(a) * (int)(b) != (int)(product))
#define PZ_PRODUCT_long(a, b, product) (mul_hi((long)(a), (long)(b)) != (long)(product) >> 63)

// ---- Written bytes ------------------------------------------------------------------------------

// The shadow has 0xff for each byte that has been written, and 0 for the rest. Each of these goes
// over it a word of `type` at a time.
#define PZ_WRITTEN_BYTES(type)                                                                    \
  PZ_INLINE bool pz_any_unwritten_##type(const global uchar* shadow, uint bytes) {                \
    type all = (type)~0UL;                                                                        \
    for (uint i = 0; i < bytes; i += sizeof(type)) all &= *(global pz_##type*)(shadow + i);       \
    return all != (type)~0UL;                                                                     \
  }                                                                                               \
  PZ_INLINE bool pz_all_unwritten_##type(const global uchar* shadow, uint bytes) {                \
    type any = 0;                                                                                 \
    for (uint i = 0; i < bytes; i += sizeof(type)) any |= *(global pz_##type*)(shadow + i);       \
    return any == 0;                                                                              \
  }                                                                                               \
  /* For memory that another group may just have written, unknown to this one's cache. */         \
  PZ_INLINE bool pz_still_unwritten_##type(const global uchar* shadow, uint bytes) {              \
    return pz_any_unwritten_##type(shadow, bytes) && *(volatile global uchar*)shadow == 0;        \
  }                                                                                               \
  PZ_INLINE void pz_set_written_##type(global uchar* shadow, uint bytes) {                        \
    for (uint i = 0; i < bytes; i += sizeof(type)) *(global pz_##type*)(shadow + i) = (type)~0UL; \
  }
PZ_WRITTEN_BYTES(uchar)
PZ_WRITTEN_BYTES(ushort)
PZ_WRITTEN_BYTES(uint)
PZ_WRITTEN_BYTES(ulong)

// ---- Slots --------------------------------------------------------------------------------------

// The shadow of a group's local memory is in a slot of global memory, which the group holds while
// it runs. Only running groups hold slots, so a wait for one always ends.
PZ_INLINE global uchar* pz_take_slot(global ulong* tables, local uint* shared, global uchar* slots,
                                     ulong count, ulong bytes, ulong group) {
  if (pz_local_id() == 0) {
    uint slot = (uint)group % (uint)count;
    while (atomic_cmpxchg((volatile global uint*)(tables + pz_locks_at) + slot, 0, 1) != 0)
      slot = slot + 1 < count ? slot + 1 : 0;
    shared[0] = slot;
    shared[2] = UINT_MAX;
    shared[3] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  global uchar* const taken = slots + shared[0] * bytes;
  for (uint i = pz_local_id(); i < bytes / 16; i += pz_local_size())
    ((global pz_uint4*)taken)[i] = 0;
  barrier(PZ_BOTH_FENCES);
  return taken;
}

PZ_INLINE void pz_give_slot(global ulong* tables, local uint* shared) {
  barrier(PZ_BOTH_FENCES);
  if (pz_local_id() == 0) atomic_xchg((volatile global uint*)(tables + pz_locks_at) + shared[0], 0);
}

// ---- Barriers -----------------------------------------------------------------------------------

enum { pz_returned = 1 << 30, pz_turning = 1 << 29 };

// Where a barrier might diverge, every barrier and return leads here instead, with its site in
// `at`. Returns whether the group agrees, and has more to do.
PZ_INLINE bool pz_meet(global ulong* report, local uint* shared, uint at, ulong item) {
  if (pz_local_id() == 0) shared[1] = at;
  barrier(PZ_BOTH_FENCES);
  const uint first = shared[1];
  if (at != first && (at & first & pz_returned) == 0) {
    atomic_min(shared + 2, (uint)pz_local_id());
    atomic_inc(shared + 3);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (shared[2] == pz_local_id())
    pz_record(report, at & ~pz_returned, item, 0, first & ~pz_returned, shared[3]);
  return shared[3] == 0 && (first & pz_returned) == 0;
}

// ---- Races --------------------------------------------------------------------------------------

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

PZ_INLINE pz_clock pz_start_clock(global ulong* report, ulong serial, ulong4 first, ulong4 groups,
                                  bool is_local) {
  const ulong4 all = pz_all_groups(groups);
  pz_clock clock;
  clock.local_bits = pz_bits_for(pz_local_size());
  clock.item_bits = clock.local_bits + (is_local ? 0 : pz_bits_for(all.x * all.y * all.z));
  if (clock.item_bits > pz_cell_now) {
    clock.item_bits = pz_cell_now;
    pz_flag(report, pz_has_too_many_items);
  }
  clock.stamp = (serial % pz_generations + 1) << pz_cell_generation |
                (pz_item_number(first, groups) & PZ_LOW_BITS(clock.item_bits));
  clock.salt = (uint)serial * 0x2545f491 + (is_local ? (uint)pz_group_number(first, groups) : 0);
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
PZ_INLINE ulong pz_next_cell(ulong cell, ulong mine, pz_clock clock, ulong* unnamed) {
  if ((cell ^ mine) >> pz_cell_generation != 0) return mine;
  const uint sort = pz_sorts(mine, pz_cell_now);
  const ulong sorts = mine & 63UL << pz_cell_now;
  const ulong change = (cell ^ mine) & PZ_LOW_BITS(pz_cell_now);
  const bool same_value = pz_same_value(cell, mine);
  const bool same_epoch = change >> clock.item_bits == 0 && !clock.is_late;
  const bool other_groups = (change & PZ_LOW_BITS(clock.item_bits)) >> clock.local_bits != 0 ||
                            (cell >> pz_cell_many_groups & 1) != 0;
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

// Notes an access to the cells from byte `at`, if there are cells. A write is of at most 8 bytes,
// which are in `value`. `what` has the site, and above it the region's number.
PZ_APART void pz_race(global ulong* report, global ulong* witnesses, pz_clock clock, ulong item,
                      ulong access, ulong what, long offset, global ulong* cells, ulong at,
                      uint bytes, uint shift, ulong value) {
  if (cells == 0) return;
  const bool writes = pz_sorts(access, pz_cell_now) == pz_writes;
  global ulong* place = cells + (at >> shift);
  for (uint byte = 0; byte < bytes; byte += 1U << shift, ++place) {
    const ulong part = writes ? value >> 8 * byte << (64 - (8 << shift)) >> (64 - (8 << shift)) : 0;
    const ulong mine = clock.stamp | access | (part * 0x9e3779b97f4a7c15UL >> 56) << pz_cell_hash;
    const ulong key = (ulong)place ^ (ulong)clock.salt << 32;
    // A stale cell does no harm: either it already covers this access, or the exchange fails.
    for (ulong cell = *place;;) {
      ulong unnamed = 0;
      const ulong next = pz_next_cell(cell, mine, clock, &unnamed);
      if (next == cell && next != 0) break;
      if (next == 0) {
        pz_report_race(report, witnesses, clock, item, (uint)what, what >> 32, offset + byte, key,
                       cell, mine);
        return;
      }
      const ulong found = atom_cmpxchg(place, cell, next);
      if (found == cell) {
        if (unnamed != 0) {
          volatile global ulong* const witness = pz_witness(witnesses, key);
          witness[0] = unnamed;
          witness[1] = unnamed ^ key;
        }
        break;
      }
      cell = found;
    }
  }
}

#define PZ_RACE(clock, sort, mark, site, region, offset, cells, at, bytes, shift, value) \
  pz_race(pz_report, pz_tables, clock, pz_own_item,                                      \
          (ulong)(sort) << pz_cell_now | (ulong)(sort) << pz_cell_ever |                 \
              (ulong)(mark) << pz_cell_mark,                                             \
          (ulong)(region) << 32 | (site), offset, cells, at, bytes, shift, value)
#else
#define PZ_RACE(clock, sort, mark, site, region, offset, cells, at, bytes, shift, value)
#endif
