// What the machine can do at best, by measurement.
#pragma once

#include "measure/profile/ceilings.hpp"

namespace puzzler::bench {

/// Seconds for one of each, when many are done.
struct Rates : Ceilings {
  double host_byte;   ///< Read or written, by all threads.
  double host_miss;   ///< A random load from main memory, with all threads making them.
  double gather;      ///< A random load from 16 MiB, with the device full.
  double load_wait;   ///< The same, when each needs the one before.
  double exchange;    ///< Between the items of a group, through local memory and a barrier.
  double round_trip;  ///< A launch, and a download of one word.
};

Rates measure_rates();

}  // namespace puzzler::bench
