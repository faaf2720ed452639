// Blocks are filed by the stretch of addresses in which they start, so that threads, which allocate
// from arenas of their own, seldom share a lock. A block that holds an address starts in that
// stretch or the one before, unless it is longer than a stretch. Those are filed a second time.
#include "base/heap_blocks.hpp"

#include <pthread.h>

#include <array>
#include <atomic>
#include <map>
#include <mutex>

namespace puzzler {
namespace {

constexpr std::uintptr_t stretch_bytes = 1 << 20;
constexpr std::size_t stretch_shelves = 61;

/// A shelf allocates too, which must not lead back to a shelf.
[[gnu::tls_model("initial-exec")]] thread_local bool busy = false;

class Shelf {
 public:
  void lock() {
    busy = true;
    mutex_.lock();
  }
  void unlock() {
    mutex_.unlock();
    busy = false;
  }

  void add(const HeapBlock& block) {
    const std::lock_guard lock(*this);
    blocks_[block.start] = block;
  }

  /// Returns its size, or 0 if it was not here.
  std::size_t remove(const void* start) {
    const std::lock_guard lock(*this);
    const auto entry = blocks_.extract(start);
    return entry ? entry.mapped().bytes : 0;
  }

  std::optional<HeapBlock> find(const void* address) {
    const std::lock_guard lock(*this);
    auto after = blocks_.upper_bound(address);
    if (after == blocks_.begin()) return std::nullopt;
    const HeapBlock& block = (--after)->second;
    return address < block.start + block.bytes ? std::optional(block) : std::nullopt;
  }

 private:
  std::mutex mutex_;
  std::map<const void*, HeapBlock> blocks_;
};

using Shelves = std::array<Shelf, stretch_shelves + 1>;
Shelves* shelves = nullptr;  // Never destroyed: memory is freed until the process ends.
std::atomic<std::uint64_t> serials = 0;

Shelf& shelf_for(const void* address, std::uintptr_t stretches_back = 0) {
  const std::uintptr_t stretch = reinterpret_cast<std::uintptr_t>(address) / stretch_bytes;
  return (*shelves)[(stretch - stretches_back) % stretch_shelves];
}

Shelf& long_blocks() { return shelves->back(); }

void lock_all() {
  for (Shelf& shelf : *shelves) shelf.lock();
}

void unlock_all() {
  for (Shelf& shelf : *shelves) shelf.unlock();
}

}  // namespace

bool heap_is_watched = false;

void watch_heap() {
  if (heap_is_watched) return;
  shelves = new Shelves;
  pthread_atfork(lock_all, unlock_all, unlock_all);
  heap_is_watched = true;
}

void note_allocation(const void* start, std::size_t bytes) noexcept {
  if (!heap_is_watched || busy || start == nullptr) return;
  const HeapBlock block{static_cast<const std::byte*>(start), bytes, ++serials};
  try {
    shelf_for(start).add(block);
    if (bytes > stretch_bytes) long_blocks().add(block);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the block goes unwatched.
  }
}

void note_release(const void* start) noexcept {
  if (!heap_is_watched || busy || start == nullptr) return;
  if (shelf_for(start).remove(start) > stretch_bytes) long_blocks().remove(start);
}

std::optional<HeapBlock> block_holding(const void* address) {
  if (!heap_is_watched) return std::nullopt;
  for (Shelf* shelf : {&shelf_for(address), &shelf_for(address, 1), &long_blocks()}) {
    if (const std::optional<HeapBlock> block = shelf->find(address)) return block;
  }
  return std::nullopt;
}

}  // namespace puzzler
