// An `.opt` engine says how much work its puzzle's `.tbb` and `.opencl` would do on an input.
// puzzler prices that at this machine's rates, and runs the one that should finish first:
//
//   Work work(const Input& input) { return {.tbb = {.steps = 9.0 * input.n}, .opencl = {...}}; }
//   const Chooser opt("sum.opt", work);
#pragma once

#include "puzzler/engine.hpp"

namespace puzzler {

/// Round figures will do. All but the first are shared among the threads.
struct HostWork {
  double serial_steps = 0;  ///< Simple instructions, on one thread.
  double steps = 0;
  double lane_steps = 0;  ///< SIMD instructions, counted once for each 32 bits that they work on.
  double bytes = 0;       ///< Read from or written to main memory, in order.
  double misses = 0;      ///< Loads from random places in main memory.
  double meetings = 0;    ///< Parallel loops, each of which waits for all of its threads.
};

struct DeviceWork {
  HostWork host{};
  double launches = 0;
  double round_trips = 0;  ///< Times that the host waits for the device, or for a transfer.
  double bus_bytes = 0;    ///< Uploaded or downloaded.
  double bytes = 0;        ///< Read from or written to the device's memory, in order.
  double steps = 0;        ///< Simple instructions, in all work-items together.
  double gathers = 0;      ///< Loads from random places, in all work-items together.
  double waits = 0;        ///< The longest chain of loads that each need the one before.
  double barriers = 0;     ///< The most that one group passes.
};

struct Work {
  HostWork tbb;
  DeviceWork opencl;
};

namespace detail {
void add_chooser(EngineParts parts, std::function<Work(const std::any&)> work);
}

class Chooser {
 public:
  template <class Input>
  Chooser(const std::string& name, Work (*work)(const Input&)) {
    detail::add_chooser({.name = name,
                         .summary = "whichever of .tbb and .opencl will finish first",
                         .input = &typeid(Input)},
                        detail::taking_any(work));
  }
};

}  // namespace puzzler
