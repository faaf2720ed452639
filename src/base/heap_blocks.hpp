// The blocks that this process has allocated, so that a pointer can be traced to its block's end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace puzzler {

struct HeapBlock {
  const std::byte* start;
  std::size_t bytes;
  /// Tells it from a later block at the same address.
  std::uint64_t serial;
};

/// Until this is called the functions below do nothing. It cannot be undone, since a block whose
/// release was missed would be taken for whatever replaced it.
void watch_heap();
extern bool heap_is_watched;

/// These may be called from inside malloc and free.
void note_allocation(const void* start, std::size_t bytes) noexcept;
void note_release(const void* start) noexcept;

std::optional<HeapBlock> block_holding(const void* address);

}  // namespace puzzler
