// Finds downloaded elements that nothing wrote. Debug mode fills fresh buffers with poison; an
// element that comes back as poison is only a suspect, since real data may look the same. A second
// run with another poison settles it.
#pragma once

#include <cstdint>
#include <span>

#include "puzzler/buffer.hpp"

namespace puzzler::ocl {

std::uint8_t current_poison();

/// Call before an engine's first run.
void begin_poisoned_run();
/// Call after it. If this returns true, run the engine again: that run reports any finding.
bool begin_confirming_run();

/// Examines one download.
void look_for_poison(const Allocation& buffer, Part part, std::span<const std::byte> downloaded,
                     Site site);

}  // namespace puzzler::ocl
