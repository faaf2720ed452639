// What instrumented kernels call. The layer defines these as 0 or 1:
//
//   PZ_RACES, PZ_UNINIT, PZ_ARITH   the checks
//   PZ_COUNTS    the kernel counts its work, for a profile
//   PZ_IS_CPU    the sort of device
//   PZ_GROUPS    there is room to watch local memory and barriers
//   PZ_NEAR      the shadows of local memory fit in local memory; it differs from kernel to kernel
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
#define PZ_OVERLOADED __attribute__((overloadable))
#define PZ_RARELY(condition) __builtin_expect(condition, 0)
#define PZ_SLOTS (PZ_GROUPS && (PZ_RACES || PZ_UNINIT))
#define PZ_SLOT_SPACE PZ_CHOSEN(PZ_SPACE_, PZ_NEAR)
#define PZ_CHOSEN(name, choice) PZ_JOINED(name, choice)
#define PZ_JOINED(a, b) a##b
#define PZ_SPACE_0 global
#define PZ_SPACE_1 local
#define PZ_VOTES (PZ_GROUPS && PZ_RACES)
#define PZ_BOTH_FENCES (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

// A GPU needs a loop unrolled to keep its arrays in registers. With shadows, a CPU would only take
// minutes to compile it.
#define PZ_UNROLLS (!PZ_IS_CPU || !(PZ_RACES || PZ_UNINIT || PZ_COUNTS))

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

PZ_INLINE bool pz_is_first(void) {
  return (get_group_id(0) | get_group_id(1) | get_group_id(2) | pz_local_id()) == 0;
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

// Items are numbered within their own piece of a split launch.
PZ_INLINE ulong pz_own_item(global ulong* report, bool notes_group) {
  if (notes_group) {
    report[pz_header_group] = get_local_size(0);
    report[pz_header_group + 1] = get_local_size(1);
    report[pz_header_group + 2] = get_local_size(2);
  }
  return pz_item_number((ulong4)0, (ulong4)0);
}

// A GPU works out `item` only after a fault. PoCL would inline a function that did so.
PZ_APART void pz_record(global ulong* report, uint site, ulong item, uint region, ulong first,
                        ulong second) {
  global ulong* const record = report + pz_records_at + site * pz_record_words;
  volatile global uint* const count = (volatile global uint*)(record + pz_count);
  if (*count >= pz_max_count || atomic_inc(count) != 0) return;
  record[pz_object] = region;
  record[pz_first] = first;
  record[pz_second] = second;
#if !PZ_IS_CPU
  item = pz_own_item(report, true);
#endif
  record[pz_item] = item;
  pz_flag(report, pz_has_faults);
}

#define PZ_FAULT(site, region, first, second) \
  pz_record(pz_report, site, pz_this_item, region, first, second)

// ---- Bounds -------------------------------------------------------------------------------------

// A pointer is an offset, plus its region's number in the top 16 bits unless that is known.
#define PZ_TAG(region) ((long)(region) << 48)
#define PZ_REGION(pointer) ((uint)((ulong)((pointer) + (1L << 47)) >> 48))
#define PZ_OFFSET(pointer) ((long)((ulong)(pointer) << 16) >> 16)

// How many places, `stride` bytes apart, have `bytes` after them in a region of `size`.
PZ_INLINE ulong pz_elements(ulong size, ulong bytes, ulong stride) {
  return size + stride >= bytes || bytes <= stride ? (size + stride - bytes) / stride : 0;
}

PZ_INLINE bool pz_has_int(int index, ulong count) {
  return (uint)index < (count >> 31 != 0 ? 1U << 31 : (uint)count);
}
PZ_INLINE bool pz_has_uint(uint index, ulong count) { return index < count; }
PZ_INLINE bool pz_has_long(long index, ulong count) { return (ulong)index < count; }

// What a loop holds for an access that has not strayed. A last stray to just this place is missed.
enum { pz_no_stray = 0x6d2b79f5 };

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
#define PZ_WRITTEN_BYTES(space, type)                                                            \
  PZ_INLINE PZ_OVERLOADED bool pz_any_unwritten_##type(space uchar* shadow, uint bytes) {        \
    type all = (type)~0UL;                                                                       \
    for (uint i = 0; i < bytes; i += sizeof(type)) all &= *(space pz_##type*)(shadow + i);       \
    return all != (type)~0UL;                                                                    \
  }                                                                                              \
  PZ_INLINE PZ_OVERLOADED bool pz_all_unwritten_##type(space uchar* shadow, uint bytes) {        \
    type any = 0;                                                                                \
    for (uint i = 0; i < bytes; i += sizeof(type)) any |= *(space pz_##type*)(shadow + i);       \
    return any == 0;                                                                             \
  }                                                                                              \
  /* For memory that another group may just have written, unknown to this one's cache. */        \
  PZ_INLINE PZ_OVERLOADED bool pz_still_unwritten_##type(space uchar* shadow, uint bytes) {      \
    return pz_any_unwritten_##type(shadow, bytes) && *(volatile space uchar*)shadow == 0;        \
  }                                                                                              \
  PZ_INLINE PZ_OVERLOADED void pz_set_written_##type(space uchar* shadow, uint bytes) {          \
    for (uint i = 0; i < bytes; i += sizeof(type)) *(space pz_##type*)(shadow + i) = (type)~0UL; \
  }
#define PZ_WRITTEN_WORDS(type) PZ_WRITTEN_BYTES(global, type) PZ_WRITTEN_BYTES(local, type)
PZ_WRITTEN_WORDS(uchar)
PZ_WRITTEN_WORDS(ushort)
PZ_WRITTEN_WORDS(uint)
PZ_WRITTEN_WORDS(ulong)

// ---- Slots --------------------------------------------------------------------------------------

// The shadows of a group's local memory are in a slot. That is more local memory if there is room.
PZ_INLINE PZ_OVERLOADED local uchar* pz_take_slot(global ulong* tables, local uint* shared,
                                                  local uint4* slot, ulong count, ulong bytes,
                                                  ulong group) {
  if (pz_local_id() == 0) {
    shared[2] = UINT_MAX;
    shared[3] = 0;
  }
  for (uint i = pz_local_id(); i < (uint)bytes / 16; i += pz_local_size())
    ((local pz_uint4*)slot)[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  return (local uchar*)slot;
}

// Otherwise it is global memory, which the group holds while it runs. Only running groups hold
// slots, so a wait for one always ends.
PZ_INLINE PZ_OVERLOADED global uchar* pz_take_slot(global ulong* tables, local uint* shared,
                                                   global uint4* slots, ulong count, ulong bytes,
                                                   ulong group) {
  if (pz_local_id() == 0) {
    uint slot = (uint)group % (uint)count;
    while (atomic_cmpxchg((volatile global uint*)(tables + pz_locks_at) + slot, 0, 1) != 0)
      slot = slot + 1 < count ? slot + 1 : 0;
    shared[0] = slot;
    shared[2] = UINT_MAX;
    shared[3] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  global uchar* const taken = (global uchar*)slots + shared[0] * bytes;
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
