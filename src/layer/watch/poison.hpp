// Finds downloaded elements that nothing wrote. Fresh buffers are filled with poison, but real data
// may look the same. So a short match is only a suspect: an engine is run again with other poison
// to settle it, and another program has the benefit of the doubt.
#pragma once

#include "layer/command.hpp"

namespace puzzler::layer {

/// What a buffer made now is to hold, and the number of this run.
std::pair<std::uint64_t, check::Poison> current_poison();

void begin_poisoned_run();
/// Returns false if there are no suspects.
bool begin_next_poison();

/// `offset` is the byte of the buffer at which the download began. Returns whether it reported.
bool look_for_poison(const Command& command, Memory& memory, std::uint64_t offset,
                     std::span<const std::byte> downloaded);

}  // namespace puzzler::layer
