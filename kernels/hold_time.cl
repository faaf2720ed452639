// hold_time: distances spread back from the registers' inputs, one level of gates at a time.

#include "hold_time_shared.h"

#define NO_PATH UINT_MAX
// These keep a launch short enough for a display's watchdog. A group also stops that often so that
// the host can see whether one item would do better.
#define TURNS_ALONE 65536
#define TURNS_PER_LAUNCH 512

typedef struct {
  uint waiting;   // How many of the inputs that it feeds are still to be visited.
  uint distance;  // The least found from its output to a register.
} Gate;

kernel void start_gates(LaunchRange range, uint registers, global Gate* gates) {
  if (!in_range(range)) return;
  const Gate gate = {0, item_index(range, 0) < registers ? 0 : NO_PATH};
  gates[item_index(range, 0)] = gate;
}

// Counting every item shares the work evenly; the next kernel takes the delays back out.
kernel void count_items(LaunchRange range, global const uint* items, uint registers, uint count,
                        global Gate* gates) {
  if (!in_range(range)) return;
  const uint item = items[item_index(range, 0)];
  if (item >= registers && item < count) atomic_inc(&gates[item].waiting);
}

kernel void discount_delays(LaunchRange range, global const ulong* offsets,
                            global const uint* items, uint registers, global Gate* gates) {
  if (!in_range(range)) return;
  const uint delay = items[offsets[item_index(range, 0)]];
  if (delay >= registers && delay < item_count(range, 0)) atomic_dec(&gates[delay].waiting);
}

kernel void start_queue(LaunchRange range, global const Gate* gates, global uint* queue,
                        global Progress* progress) {
  if (!in_range(range)) return;
  const uint element = (uint)item_index(range, 0);
  if (gates[element].waiting == 0) queue[atomic_inc(&progress->queued)] = element;
}

typedef struct {
  global const ulong* offsets;
  global const uint* items;
  uint registers;
  volatile global Gate* gates;
  volatile global uint* queue;
  volatile global Progress* progress;
} Circuit;

// Passes an element's distance to its sources, from number `first` in steps of `stride`.
void feed_back(const Circuit* circuit, uint element, uint first, uint stride) {
  const ulong start = circuit->offsets[element];
  const ulong end = circuit->offsets[element + 1];
  const uint distance = add_sat(circuit->gates[element].distance, circuit->items[start]);
  uint shortest = NO_PATH;
  for (ulong i = start + 1 + first; i < end; i += stride) {
    const uint source = circuit->items[i];
    if (source < circuit->registers) {
      shortest = distance;
      continue;
    }
    if (distance != NO_PATH) atomic_min(&circuit->gates[source].distance, distance);
    if (atomic_dec(&circuit->gates[source].waiting) == 1) {
      circuit->queue[atomic_inc(&circuit->progress->queued)] = source;
    }
  }
  if (shortest != NO_PATH) atomic_min(&circuit->progress->shortest, shortest);
}

void visit(const Circuit* circuit, ulong place, global uint* aside) {
  const uint element = circuit->queue[place];
  if (circuit->offsets[element + 1] - circuit->offsets[element] <= few_sources) {
    feed_back(circuit, element, 0, 1);
  } else {
    aside[atomic_inc(&circuit->progress->set_aside)] = element;
  }
}

kernel void visit_wide(LaunchRange range, global const ulong* offsets, global const uint* items,
                       uint registers, global Gate* gates, global uint* queue,
                       global Progress* progress, global uint* aside, uint first) {
  const Circuit circuit = {offsets, items, registers, gates, queue, progress};
  if (in_range(range)) visit(&circuit, first + item_index(range, 0), aside);
}

// One work-item works along the queue, while that holds at most `widest`. With nothing else
// running it needs no atomic operations, which would each wait for a GPU's farthest cache.
kernel void visit_alone(global const ulong* restrict offsets, global const uint* restrict items,
                        uint registers, global Gate* restrict gates, global uint* restrict queue,
                        global Progress* restrict progress, global uint* restrict aside, uint first,
                        uint widest) {
  Progress now = *progress;
  now.visited = first;
  uint newest = queue[now.queued - 1];
  for (uint turn = 0; turn < TURNS_ALONE && now.queued - now.visited - 1 < widest; ++turn) {
    const uint element = ++now.visited == now.queued ? newest : queue[now.visited - 1];
    global const uint* const item = items + offsets[element];
    const uint count = (uint)min(offsets[element + 1] - offsets[element], few_sources + 1UL);
    if (count > few_sources) {
      aside[now.set_aside++] = element;
      continue;
    }
    const uint distance = add_sat(gates[element].distance, item[0]);
#pragma unroll 1
    for (uint i = 1; i < count; ++i, ++turn) {
      const uint source = item[i];
      if (source < registers) {
        now.shortest = min(now.shortest, distance);
        continue;
      }
      const Gate gate = {gates[source].waiting - 1, min(gates[source].distance, distance)};
      gates[source] = gate;
      if (gate.waiting == 0) queue[now.queued++] = newest = source;
    }
  }
  *progress = now;
}

// One group works along the queue until it is empty, or holds more than `widest`.
kernel void visit_narrow(global const ulong* offsets, global const uint* items, uint registers,
                         global Gate* gates, global uint* queue, global Progress* progress,
                         global uint* aside, uint first, uint widest) {
  const Circuit circuit = {offsets, items, registers, gates, queue, progress};
  local uint level[2];
  if (get_local_id(0) == 0) {
    level[0] = first;
    level[1] = progress->queued;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  for (uint turn = 0; turn < TURNS_PER_LAUNCH && level[1] - level[0] - 1 < widest; ++turn) {
    for (ulong place = level[0] + get_local_id(0); place < level[1]; place += get_local_size(0)) {
      visit(&circuit, place, aside);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
      progress->visited = level[0] = level[1];
      level[1] = circuit.progress->queued;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
}

// A row of work-items for each element.
kernel void visit_aside(LaunchRange range, global const ulong* offsets, global const uint* items,
                        uint registers, global Gate* gates, global uint* queue,
                        global Progress* progress, global const uint* aside, uint first) {
  const Circuit circuit = {offsets, items, registers, gates, queue, progress};
  if (!in_range(range)) return;
  feed_back(&circuit, aside[first + item_index(range, 1)], (uint)item_index(range, 0),
            (uint)item_count(range, 0));
}
