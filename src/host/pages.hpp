// Having the system supply memory before it is needed.
#pragma once

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <span>

namespace puzzler {

/// Overwrites a byte in each page. Threads that fill fresh memory side by side all wait while one
/// huge page is cleared, but here each clears its own.
inline void touch_pages(std::span<std::byte> memory) {
  constexpr std::size_t page = 4096;
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  // Isolated, so that this thread takes up no other task while it holds a lock.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(std::size_t{0}, memory.size(), huge_page, [&](std::size_t first) {
      for (std::size_t at = first; at < std::min(memory.size(), first + huge_page); at += page)
        memory[at] = {};
    });
  });
}

}  // namespace puzzler
