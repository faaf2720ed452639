// The layout of the memory that instrumented kernels share with the host. This is both C++ and
// OpenCL C.

// A report is an array of 64-bit words: a header, and then a record for each site.
enum {
  pz_header_flags = 0,
  pz_header_group = 1,  // Three words: the group's sides, which the driver may have chosen.
  pz_records_at = 4,
};

// The tables have two words for each witness, and then half a word for each slot's lock.
enum { pz_witnesses = 1 << 16, pz_locks_at = 2 * pz_witnesses, pz_max_slots = 8192 };

// The header's flags.
enum { pz_has_faults = 1, pz_ran_out_of_epochs = 2, pz_has_too_many_items = 4 };

// The words of a record. All but the count are those of the first fault.
enum { pz_count, pz_item, pz_object, pz_first, pz_second, pz_record_words };
enum { pz_max_count = 1 << 20 };

// A cell is the 64-bit record of the accesses to a few bytes. These are its fields' lowest bits.
enum {
  // The number of one work-item that made an access, and above it that item's epoch: how many
  // barriers it had passed. The fewer the items, the more bits the epoch has.
  pz_cell_item = 0,
  pz_cell_now = 33,   // The sorts of access in that epoch.
  pz_cell_ever = 36,  // The sorts of access in this launch.
  pz_cell_many_items = 39,
  pz_cell_many_groups = 40,
  pz_cell_hash = 41,  // Of the value written.
  pz_cell_mark = 49,  // Names the item's line.
  pz_cell_generation = 59,
};
// Launches take the generations from 1 in turn, so cells need clearing only once in a round.
enum { pz_generations = 31, pz_unknown_mark = 1023 };

// The sorts of access. A volatile load is none of them, so it clashes only with a write.
enum { pz_reads = 1, pz_is_atomic = 2, pz_writes = 4 };

// The local memory that a group needs for its slot and for its votes at barriers.
enum { pz_shared_words = 4 };

// For counting: the items of a warp, and the bits of a mark that give its weight.
enum { pz_warp_items = 32, pz_weight_bits = 6 };
