// A group counts visits in `words` words of local memory, and adds them to `visits` at the end.
//
// If `bits` is not 0, every vertex has a counter of that many bits. If it is 0 there are too many
// vertices for that, and the words are pairs: a vertex plus 1, and its count. The first vertex to
// want a pair keeps it, and a hot vertex is likely to be the first.
#include "portable.cl"

void count_packed(uint vertex, uint vertices, uint bits, local uint* counters,
                  global uint* visits) {
  const uint shift = vertex * bits % 32;
  const uint full = ~0U >> (32 - bits);
  uint before = atomic_add(&counters[vertex * bits / 32], 1U << shift) >> shift;
  // A counter that wraps is paid out, and the next is charged for the carry that it gets.
  for (uint next = shift + bits; (before & full) == full; next += bits, before >>= bits) {
    atomic_add(&visits[vertex], full + 1);
    if (next == 32 || ++vertex == vertices) break;
    atomic_dec(&visits[vertex]);
  }
}

void count_cached(uint vertex, uint words, local uint* counters, global uint* visits) {
  local uint* const pair = &counters[(2654435761U * vertex >> 16) * 2 & (words - 1)];
  uint owner = SHARED_LOAD(local, pair);
  if (owner == 0) owner = atomic_cmpxchg(pair, 0, vertex + 1);
  if (owner == 0 || owner == vertex + 1) {
    atomic_inc(pair + 1);
  } else {
    atomic_inc(&visits[vertex]);
  }
}

void pay_out(uint vertices, uint bits, uint words, local const uint* counters,
             global uint* visits) {
  FOR_SHARE (i, (bits == 0 ? words / 2 : vertices)) {
    const uint count = bits == 0 ? counters[2 * i + 1]
                                 : counters[i * bits / 32] >> i * bits % 32 & ~0U >> (32 - bits);
    if (count != 0) atomic_add(&visits[bits == 0 ? counters[2 * i] - 1 : i], count);
  }
}

// Takes each walk on by `steps`. Its state is its stream and its vertex. `degree` is 0 if they
// differ.
kernel void walk(LaunchRange range, uint walks, uint steps, global uint* states, uint degree,
                 global const ulong* offsets, uint is_narrow, global const uint* wide,
                 global const ushort* narrow, uint vertices, uint bits, uint words,
                 local uint* counters, global uint* visits) {
  FOR_SHARE (i, words) counters[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint inverse = ~0U / max(degree, 1U);
  for (uint walk = item_index(range, 0); walk < walks; walk += item_count(range, 0)) {
    uint stream = states[2 * walk];
    uint vertex = states[2 * walk + 1];
    for (uint left = steps; left > 0; --left, stream = 1664525U * stream + 1013904223U) {
      ulong edge;
      if (degree != 0) {
        const uint rest =
            stream - mul_hi(stream, inverse) * degree;  // The quotient is short by at most 1.
        edge = vertex * degree + (rest >= degree ? rest - degree : rest);
      } else {
        edge = offsets[vertex] + stream % (uint)(offsets[vertex + 1] - offsets[vertex]);
      }
      // The load is begun first, so that the counting happens while it waits.
      const uint next = is_narrow ? narrow[edge] : wide[edge];
      if (bits != 0) {
        count_packed(vertex, vertices, bits, counters, visits);
      } else {
        count_cached(vertex, words, counters, visits);
      }
      vertex = next;
    }
    states[2 * walk] = stream;
    states[2 * walk + 1] = vertex;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  pay_out(vertices, bits, words, counters, visits);
}
