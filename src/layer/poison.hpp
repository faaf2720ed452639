// Finds downloaded elements that nothing wrote. Debug mode fills fresh buffers with poison; an
// element that comes back as poison is only a suspect, since real data may look the same. Running
// again with another poison settles it.
#pragma once

#include <cstdint>
#include <span>

#include "driver/api.hpp"

namespace puzzler::ocl {

void fill_with_poison(cl_command_queue queue, cl_mem memory, std::uint64_t bytes);
/// The same through a mapping, the one way of writing that Oclgrind does not count as initialising.
void poison_unseen(cl_command_queue queue, cl_mem memory, std::uint64_t bytes);

/// Call before an engine's first run.
void begin_poisoned_run();
/// Call after each run. While this returns true there are suspects, so run the engine again.
bool begin_confirming_run();

/// Examines one download, and reports a finding once a suspect is beyond doubt.
void look_for_poison(const Allocation& buffer, Part part, std::span<const std::byte> downloaded,
                     Site site);

}  // namespace puzzler::ocl
