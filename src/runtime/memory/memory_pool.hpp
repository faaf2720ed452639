// Keeps released device memory for the next buffer: a GPU driver takes far longer to allocate than
// most kernels take to run.
#pragma once

#include <map>

#include "runtime/device/hardware.hpp"

namespace puzzler::ocl {

struct Block {
  MemoryHandle memory;
  std::uint64_t bytes = 0;
};

class MemoryPool {
 public:
  MemoryPool(cl_context context, const Hardware& hardware);
  MemoryPool(const MemoryPool&) = delete;
  MemoryPool& operator=(const MemoryPool&) = delete;
  ~MemoryPool();

  /// A block of at least `bytes`, recycled if possible. `name` is for errors.
  Block take(std::uint64_t bytes, std::string_view name);
  /// A new block of exactly `bytes`.
  Block create(std::uint64_t bytes, cl_mem_flags flags, std::string_view name);

  /// Keeps a block for reuse. Commands on the main queue may still be using it.
  void recycle(Block block);
  void destroy(Block block);

  /// Gives the idle blocks back to the driver, and returns whether there were any.
  bool drain();

  [[nodiscard]] const std::multimap<std::uint64_t, MemoryHandle>& idle() const { return idle_; }
  [[nodiscard]] std::uint64_t idle_bytes() const { return idle_bytes_; }

 private:
  cl_context context_;
  const Hardware& hardware_;
  std::multimap<std::uint64_t, MemoryHandle> idle_;
  std::uint64_t idle_bytes_ = 0;
  std::uint64_t held_bytes_ = 0;  ///< Idle or not.
};

}  // namespace puzzler::ocl
