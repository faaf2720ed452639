// The device memory in which twins keep track of a buffer: a byte for each of its bytes that says
// whether anything has written it, and the cells of the race check. A sub-buffer uses its parent's.
//
// The host's writes are noted as they are queued, which is early, and so can only hide a fault.
#pragma once

#include "layer/command.hpp"

namespace puzzler::layer {

/// Filled with `byte`.
SharedMemory allocate_shadow(Context& context, const Device& device, std::uint64_t bytes,
                             std::uint8_t byte = 0);
void fill_bytes(cl_command_queue queue, cl_mem memory, std::span<const Part> parts,
                std::uint8_t byte);

/// Null if all of the buffer counts as written.
SharedMemory written_bytes(Memory& memory, const Device& device);
/// Null if they do not fit. They hold nothing that launch number `serial` could take for its own.
SharedMemory cells_for(Memory& memory, const Device& device, unsigned shift, std::uint64_t serial);

void note_written(const Command& command, Memory& memory, std::span<const Part> parts);
/// Nothing is known of what it writes.
void note_all_written(Memory& memory);
/// Each of `parts` of the target comes from its counterpart in `sources`.
void note_copied(const Command& command, Memory& source, std::span<const Part> sources,
                 Memory& target, std::span<const Part> parts);
/// What the host leaves as poison in a mapping is still unwritten.
void note_mapped(Command& command, const std::shared_ptr<Memory>& memory, Part part);
void note_unmapped(const Command& command, Memory& memory, const void* host);

}  // namespace puzzler::layer
