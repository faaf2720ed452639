// This comes before each kernel. A mutant has `without_` before one barrier, GUARD or atomic.

// Marks a test that keeps an index within its array, row or range.
#define GUARD(test) (test)

#define without_GUARD(test) true
#define without_barrier(flags)
#define without_atomic_inc(place) (*(place))++
#define without_atomic_add(place, value) ((*(place) += (value)) - (value))
#define without_atomic_or(place, value) (*(place) |= (value))
#define without_atomic_min(place, value) (*(place) = min(*(place), value))
#define without_atomic_max(place, value) (*(place) = max(*(place), value))
#define without_atomic_cmpxchg plain_exchange

uint plain_exchange(global uint* place, uint expected, uint value) {
  const uint old = *place;
  if (old == expected) *place = value;
  return old;
}
