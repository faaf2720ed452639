// Compiled ahead of every kernel file.
//
// A kernel whose first parameter is a LaunchRange declares that its work-groups are independent,
// so that the host may split its range into several launches. It must then use these functions in
// place of get_global_id, get_group_id, get_global_size and get_num_groups, which describe only
// the current piece. Its range is rounded up to whole groups: test in_range before using an index.

// PoCL would warn of every call with a vector wider than the CPU's, though it inlines them all.
#ifdef __x86_64__
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wpsabi"
#endif

typedef struct {
  ulong first_group[3];
  ulong groups[3];
  ulong items[3];
} LaunchRange;

ulong group_index(LaunchRange range, uint d) { return range.first_group[d] + get_group_id(d); }

ulong group_count(LaunchRange range, uint d) { return range.groups[d]; }

ulong item_index(LaunchRange range, uint d) {
  return group_index(range, d) * get_local_size(d) + get_local_id(d);
}

ulong item_count(LaunchRange range, uint d) { return range.items[d]; }

bool in_range(LaunchRange range) {
  return item_index(range, 0) < range.items[0] && item_index(range, 1) < range.items[1] &&
         item_index(range, 2) < range.items[2];
}
