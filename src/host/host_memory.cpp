// A fresh large block costs a page fault and a page of zeroes for every 4 KiB touched, which can
// take longer than the solve. So large blocks ask for huge pages, and are kept for the next user.
#include "host/host_memory.hpp"

#include <sys/mman.h>

#include <bit>
#include <cstring>
#include <map>
#include <mutex>

#include "base/heap_blocks.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "host/machine.hpp"
#include "puzzler/error.hpp"

// Null unless AddressSanitizer is in the process, as it is for a project's `make asan`.
extern "C" {
[[gnu::weak]] void __asan_poison_memory_region(const volatile void* start, std::size_t bytes);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* start, std::size_t bytes);
}

namespace puzzler {
namespace {

bool has_asan() { return &__asan_poison_memory_region != nullptr; }

bool poisons_new_memory = false;

constexpr std::size_t smallest_pooled = std::size_t{64} << 10;
constexpr std::align_val_t alignment{64};

/// Rounds up to one of eight sizes in each octave, so that near sizes share blocks. For
/// AddressSanitizer there is always some room to spare, in which it sees an overrun.
std::size_t block_size(std::size_t bytes) {
  if (has_asan()) ++bytes;
  const std::size_t step = std::bit_floor(bytes) / 8;
  return divide_up(bytes, step) * step;
}

[[noreturn]] void refuse(std::string_view what, std::uint64_t bytes, std::uint64_t free) {
  fail(ErrorKind::memory, "{} needs {} of host memory, but only {} is available", what,
       format_bytes(bytes), format_size(free));
}

class HostPool {
 public:
  bool reserve(std::uint64_t bytes) {
    const std::lock_guard lock(mutex_);
    if (bytes > room()) return false;
    if (bytes + pooled_ > room()) empty();
    live_ += bytes;
    return true;
  }

  void unreserve(std::uint64_t bytes) {
    const std::lock_guard lock(mutex_);
    live_ -= bytes;
  }

  void* take(std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    if (const auto found = blocks_.find(bytes); found != blocks_.end()) {
      void* const block = found->second;
      blocks_.erase(found);
      pooled_ -= bytes;
      live_ += bytes;
      return block;
    }
    if (!reserve(bytes)) refuse("an array", bytes, room());
    void* block = map(bytes);
    if (block == MAP_FAILED) {
      empty();
      block = map(bytes);
    }
    if (block == MAP_FAILED) {
      live_ -= bytes;
      fail(ErrorKind::memory, "the system refused {} of host memory", format_bytes(bytes));
    }
    madvise(block, bytes, MADV_HUGEPAGE);
    return block;
  }

  void give(void* block, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    live_ -= bytes;
    if (pooled_ + bytes > host_capacity_bytes() / 4) {
      munmap(block, bytes);
      return;
    }
    blocks_.emplace(bytes, block);
    pooled_ += bytes;
  }

  void empty() {
    const std::lock_guard lock(mutex_);
    for (const auto& [bytes, block] : blocks_) munmap(block, bytes);
    blocks_.clear();
    pooled_ = 0;
  }

  void scrub() {
    const std::lock_guard lock(mutex_);
    for (const auto& [bytes, block] : blocks_) std::memset(block, poison_byte, bytes);
  }

  std::uint64_t room() {
    const std::lock_guard lock(mutex_);
    const std::uint64_t capacity = host_capacity_bytes();
    return capacity - std::min(capacity, live_);
  }

  std::uint64_t pooled() {
    const std::lock_guard lock(mutex_);
    return pooled_;
  }

 private:
  static void* map(std::size_t bytes) {
    return mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  }

  std::recursive_mutex mutex_;
  std::multimap<std::size_t, void*> blocks_;
  std::uint64_t live_ = 0;
  std::uint64_t pooled_ = 0;
};

HostPool& pool() {
  static auto* const pool = new HostPool;  // Never destroyed: a static List may outlive it.
  return *pool;
}

}  // namespace

void require_memory(std::uint64_t count, std::uint64_t bytes_each, std::string_view what) {
  const std::uint64_t bytes = saturating_product(count, bytes_each);
  if (bytes > pool().room()) refuse(what, bytes, pool().room());
}

void* detail::allocate_host(std::size_t bytes) {
  void* const block =
      bytes < smallest_pooled ? operator new(bytes, alignment) : pool().take(block_size(bytes));
  if (poisons_new_memory) std::memset(block, poison_byte, bytes);
  if (has_asan() && bytes >= smallest_pooled)
    __asan_poison_memory_region(static_cast<char*>(block) + bytes, block_size(bytes) - bytes);
  note_allocation(block, bytes);
  return block;
}

void detail::release_host(void* block, std::size_t bytes) noexcept {
  if (bytes < smallest_pooled) {
    operator delete(block, alignment);
  } else {
    note_release(block);
    if (has_asan())
      __asan_unpoison_memory_region(static_cast<char*>(block) + bytes, block_size(bytes) - bytes);
    pool().give(block, block_size(bytes));
  }
}

void poison_new_host_memory(bool is_on) { poisons_new_memory = is_on; }

bool has_untouched_room(std::uint64_t bytes) {
  return !poisons_new_memory && bytes <= pool().room() / 4;
}

bool reserve_host_memory(std::uint64_t bytes) { return pool().reserve(bytes); }
void unreserve_host_memory(std::uint64_t bytes) { pool().unreserve(bytes); }
std::uint64_t free_host_bytes() { return pool().room(); }
std::uint64_t pooled_host_bytes() { return pool().pooled(); }
void empty_host_pool() { pool().empty(); }
void scrub_host_pool() { pool().scrub(); }

}  // namespace puzzler
